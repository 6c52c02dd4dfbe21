#include "kernels/catalogue.h"

#include "kernels/blur/blur.h"
#include "kernels/compact/compact.h"
#include "kernels/intensity/intensity.h"
#include "kernels/mean/mean.h"
#include "kernels/median/median.h"
#include "kernels/orb/orb.h"
#include "kernels/saxpy/saxpy.h"
#include "kernels/sgm/sgm.h"
#include "kernels/transpose/transpose.h"

namespace jetdyno {

const Catalogue& builtInWorkloads()
{
    static const Catalogue catalogue{
        meanWorkload(),  intensityWorkload(), medianWorkload(), blurWorkload(), transposeWorkload(),
        saxpyWorkload(), compactWorkload(),   sgmWorkload(),    orbWorkload(),
    };
    return catalogue;
}

} // namespace jetdyno
