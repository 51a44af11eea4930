#include "core/theory/contraction.h"

#include <algorithm>
#include <numbers>
#include <utility>

#include "core/math/elementary.h"
#include "core/priors/topology_counts.h"

namespace coppice {
namespace {

// That of holding time i, counted from 1 at the root.
double MergerRate(int i) { return 0.5 * i * (i + 1); }

}  // namespace

Contraction::Contraction(Coordinates truth, const RateConstants& constants, const Choice& choice)
    : truth_(std::move(truth)),
      constants_(constants),
      choice_(choice),
      f_tilde_(std::min(truth_.shortest_external / 2, 0.5 / constants.eta)),
      log_topologies_(truth_.clock ? LogRankedTopologies(truth_.tips)
                                   : LogUnrootedTopologies(truth_.tips)),
      room_(std::min(std::ranges::min(truth_.x), truth_.shortest_external - f_tilde_)) {
  const int m = static_cast<int>(truth_.x.size());
  for (int i = 1; i <= m; ++i) {
    const double rate = truth_.clock ? MergerRate(i) : choice.lambda;
    log_density_ += Log(rate) - rate * truth_.x[i - 1];
  }
  if (!truth_.clock) return;
  // For X ~ Exp(r) and any independent S, P(X + S > g) <= exp(-r g) E exp(r S). The longer edge at
  // the root is x_1 + ... + x_j, where j >= i with probability 2 / i for i >= 2, and then
  // E exp(x_2 + ... + x_j) = 3j / (j + 2). Any edge below is at most x_2 + ... + x_m.
  choice_.lambda = 1;
  root_tail_ = m == 1 ? 1 : 0;
  inner_tail_ = m == 1 ? 0 : 1;
  for (int j = 2; j <= m; ++j) {
    root_tail_ += (2.0 / j - (j < m ? 2.0 / (j + 1) : 0)) * 3 * j / (j + 2);
    if (j > 2) inner_tail_ *= MergerRate(j) / (MergerRate(j) - 3);
  }
}

// Both masses are taken as multiples of the right-hand side of (12), exp(-(C + 4) k zeta^2), whose
// exponent may be too large to leave any digits for their ratio.
double Contraction::RemainingMassSlack(double k_zeta2, double log_f, double log_g) const {
  const double n = truth_.tips, m = static_cast<double>(truth_.x.size());
  const double log_side = -(choice_.c + 4) * k_zeta2;
  if (log_g <= log_f) return log_side;
  // Under both priors the shortest external edge is exponential, and its rate times f is this.
  const double hazard = Exp(log_side) / 2;
  const double too_short = hazard > 1e-300 ? -Expm1(-hazard) / (2 * hazard) : 0.5;
  const double tail = Exp(-choice_.lambda * Exp(log_g));
  double too_long = root_tail_ + inner_tail_ * Square(tail);  // As a multiple of `tail`.
  if (!truth_.clock) {
    // The chance that none is too short and some is too long.
    const double shifted = Exp(choice_.lambda * Exp(log_f));
    too_long = Exp(-hazard) *
               (tail > 1e-300 ? -Expm1(n * Log1p(-tail * shifted) + (m - n) * Log1p(-tail)) / tail
                              : n * shifted + m - n);
  }
  return std::max(log_side, -Log(too_short + too_long * Exp(-choice_.delta * k_zeta2)));
}

// The density is log-linear, so its mean over a ball is at least that at the centre, and equals it
// to second order in the radius. A ball that does not fit is shrunk, which keeps a lower bound.
double Contraction::LogBallMass(double log_radius) const {
  const auto m = static_cast<double>(truth_.x.size());
  return log_density_ + m / 2 * Log(std::numbers::pi) - LogGamma(m / 2 + 1) +
         m * std::min(log_radius, Log(room_));
}

Contraction::Point Contraction::At(double log_sites) const {
  const double n = truth_.tips, m = static_cast<double>(truth_.x.size());
  const auto [c, beta, delta, lambda] = choice_;
  const double log_k_zeta2 = Log(truth_.clock ? c : 2 * c) + 1.5 * Log(log_sites);
  const double log_k_epsilon2 = log_k_zeta2 + beta * Log(log_sites);
  const double k_zeta2 = Exp(log_k_zeta2);

  Point point{.log_sites = log_sites};
  point.log_zeta = (log_k_zeta2 - log_sites) / 2;
  point.log_epsilon = (log_k_epsilon2 - log_sites) / 2;
  point.log_f = -Log(truth_.clock ? n * (n - 1) : 2 * n * lambda) - (c + 4) * k_zeta2;
  point.log_g = Log((c + 4 + delta) / lambda) + log_k_zeta2;
  point.entropy = Exp(log_k_epsilon2) - log_topologies_ -
                  m * (Log(4) + constants_.LogB(truth_.tips) + point.log_g - 2 * point.log_epsilon -
                       n * constants_.w * point.log_f);
  point.remaining_mass = RemainingMassSlack(k_zeta2, point.log_f, point.log_g);
  point.prior_mass = c * k_zeta2 - log_topologies_ +
                     LogBallMass(2 * point.log_zeta - constants_.LogSlope(truth_.tips, f_tilde_));
  return point;
}

double Contraction::LogSitesNeeded() const {
  if (!At(kMaxLogSites).holds()) return kInfinity;
  // From above, as the conditions may also hold by chance at some small k. Below log k = 1, zeta
  // exceeds epsilon.
  constexpr double kStep = 1.05;
  double high = kMaxLogSites;
  while (At(high / kStep).holds()) high /= kStep;
  double low = high / kStep;
  for (int round = 0; round < 50; ++round) {
    const double middle = (low + high) / 2;
    (At(middle).holds() ? high : low) = middle;
  }
  return high;
}

}  // namespace coppice
