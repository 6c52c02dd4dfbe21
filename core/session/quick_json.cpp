#include "core/session/quick_json.h"

#include <simdjson.h>

namespace jetdyno {
namespace {

/// The parser limits how deep this can go.
Json convert(simdjson::dom::element element)
{
    using Type = simdjson::dom::element_type;
    switch (element.type()) {
    case Type::ARRAY: {
        const simdjson::dom::array items = element;
        Json::array_t array;
        array.reserve(items.size());
        for (const simdjson::dom::element item : items)
            array.push_back(convert(item));
        return array;
    }
    case Type::OBJECT: {
        const simdjson::dom::object fields = element;
        Json::object_t object;
        // Growing would copy every value so far, since the keys are constant.
        object.reserve(fields.size());
        for (const simdjson::dom::key_value_pair field : fields)
            object.emplace_back(std::string(field.key), convert(field.value));
        return object;
    }
    case Type::INT64:
        return static_cast<std::int64_t>(element);
    case Type::UINT64:
        return static_cast<std::uint64_t>(element);
    case Type::DOUBLE:
        return static_cast<double>(element);
    case Type::STRING:
        return std::string(static_cast<std::string_view>(element));
    case Type::BOOL:
        return static_cast<bool>(element);
    default:
        return nullptr;
    }
}

} // namespace

Json parseQuickly(std::string_view text)
{
    thread_local simdjson::dom::parser parser;
    return convert(parser.parse(text.data(), text.size()));
}

} // namespace jetdyno
