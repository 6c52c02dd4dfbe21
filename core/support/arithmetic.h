#pragma once

namespace jetdyno {

template <class Integer>
constexpr Integer divideRoundingUp(Integer value, Integer divisor)
{
    return value / divisor + (value % divisor != 0 ? 1 : 0);
}

template <class Integer>
constexpr Integer roundUp(Integer value, Integer multiple)
{
    return divideRoundingUp(value, multiple) * multiple;
}

} // namespace jetdyno
