#include "ui/common/drawing_heap.h"

#include <vector>

namespace jetdyno {

void reserveHeapForDrawing()
{
    // Small blocks come from the heap rather than from mappings of their own, and filling them brings their pages in.
    // Once freed they merge, and the last one, which stays, keeps the C library from handing them back.
    static const std::vector<char> lastBlock = [] {
        std::vector<std::vector<char>> blocks(384, std::vector<char>(std::size_t{64} << 10U, 1));
        return std::move(blocks.back());
    }();
}

} // namespace jetdyno
