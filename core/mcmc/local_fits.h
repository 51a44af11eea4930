#ifndef CORE_MCMC_LOCAL_FITS_H_
#define CORE_MCMC_LOCAL_FITS_H_

#include <span>

#include "core/mcmc/ensemble.h"

// What warm-up learns from the slopes and curvatures of the posterior, rather than from its draws.
namespace coppice {

// Gives each block for which `draws` are too few the shape that it has in `chain`'s tree. If the
// draws are `settled`, they still give its centre.
void FitShapesLocally(Ensemble& ensemble, const Chain& chain, std::span<const RunDraws> draws,
                      bool settled, Tuning& tuning);

// Learns the EdgeCounts of a dated tree with parameters, at some of `draws`.
void LearnCounts(Ensemble& ensemble, std::span<const RunDraws> draws, Tuning& tuning);

}  // namespace coppice

#endif  // CORE_MCMC_LOCAL_FITS_H_
