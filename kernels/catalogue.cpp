#include "kernels/catalogue.h"

#include "kernels/intensity/intensity.h"
#include "kernels/mean/mean.h"
#include "kernels/median/median.h"

namespace jetdyno {

const Catalogue& builtInWorkloads()
{
    static const Catalogue catalogue{
        meanWorkload(),
        intensityWorkload(),
        medianWorkload(),
    };
    return catalogue;
}

} // namespace jetdyno
