#pragma once

#include "core/report/session_comparison.h"

namespace jetdyno {

/// One row for each pair. Columns are only ever added.
std::string comparisonCsv(const SessionComparison& result);

} // namespace jetdyno
