#include "core/priors/branch_prior.h"

#include <algorithm>
#include <array>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "core/base/numbers.h"
#include "core/base/status.h"

namespace coppice {

BranchPrior::BranchPrior() { Set(Distribution(Distribution::Kind::kGamma, {1, 0.1})); }

void BranchPrior::Set(const Distribution& distribution) {
  distribution_ = distribution;
  shape_ = form_ == Form::kExponential ? 1 : distribution.arguments()[0];
  rate_ = distribution.arguments().back();
  log_constant_ = shape_ * Log(rate_) - (shape_ == 1 ? 0 : LogGamma(shape_));
}

absl::StatusOr<BranchPrior> BranchPrior::Parse(std::string_view text) {
  BranchPrior prior;
  const std::string lower = absl::AsciiStrToLower(absl::StripAsciiWhitespace(ToAbsl(text)));
  absl::string_view rest = lower;
  if (!absl::ConsumePrefix(&rest, "gammadir")) {
    if (FiniteNumber(text)) {
      return BadInput("Branch lengths cannot be fixed to a number. Give their prior, such as ",
                      "exp(10) or gammadir(1,0.1,1,1).");
    }
    ASSIGN_OR_RETURN(prior.distribution_, Distribution::Parse(text));
    const Distribution distribution = prior.distribution_;
    if (distribution.on_simplex() || distribution.lower() < 0) {
      return BadInput(distribution.ToString(), " cannot be the prior of a branch length, which is ",
                      "a positive number. Use one such as exp(10) or gammadir(1,0.1,1,1).");
    }
    const bool exponential =
        distribution.kind() == Distribution::Kind::kExp && distribution.offset() == 0;
    prior.form_ = exponential ? Form::kExponential : Form::kIndependent;
    if (exponential) prior.Set(distribution);
    return prior;
  }
  rest = absl::StripAsciiWhitespace(rest);
  bool valid = absl::ConsumePrefix(&rest, "(") && absl::ConsumeSuffix(&rest, ")");
  constexpr std::array<std::string_view, 4> kNames = {"shape", "rate", "concentration",
                                                      "inner_ratio"};
  std::array<double, 4> values{};
  size_t given = 0;
  for (const absl::string_view piece : absl::StrSplit(rest, ',')) {
    const size_t equals = piece.find('=');
    size_t place = given++;
    if (equals != absl::string_view::npos) {
      const std::string_view name = ToStd(absl::StripAsciiWhitespace(piece.substr(0, equals)));
      place = std::ranges::find(kNames, name) - kNames.begin();
    }
    valid = valid && place < values.size() && values[place] == 0;
    if (valid) values[place] = FiniteNumber(ToStd(piece.substr(equals + 1))).value_or(-1);
  }
  if (!valid || std::ranges::min(values) < 1e-12 || std::ranges::max(values) > 1e12) {
    return BadInput("\"", text.substr(0, 80), "\": write gammadir(shape,rate,concentration,",
                    "inner_ratio) with four positive numbers, such as gammadir(1,0.1,1,1).");
  }
  prior.form_ = values[2] == 1 && values[3] == 1 ? Form::kFlatDirichlet : Form::kDirichlet;
  prior.Set(Distribution(Distribution::Kind::kGamma, {values[0], values[1]}));
  prior.external_weight_ = values[2];
  prior.inner_ratio_ = values[3];
  prior.inner_weight_ = values[2] * values[3];
  prior.log_gamma_external_ = LogGamma(prior.external_weight_);
  prior.log_gamma_inner_ = LogGamma(prior.inner_weight_);
  return prior;
}

std::string BranchPrior::ToString() const {
  if (independent()) return distribution_.ToString();
  const std::array values = {shape_, rate_, external_weight_, inner_ratio_};
  return Concat("gammadir(", ExactText(values), ")");
}

double BranchPrior::LogSimplexConstant(int external_edges, int inner_edges) const {
  return LogGamma(external_weight_ * external_edges + inner_weight_ * inner_edges) -
         external_edges * log_gamma_external_ - inner_edges * log_gamma_inner_;
}

double BranchPrior::Typical(int edges) const {
  return distribution_.Quantile(0.5) / (independent() ? 1 : std::max(edges, 1));
}

void BranchPrior::DrawLengths(Tree& tree, Random& random) const {
  const bool one_edge = !tree.rooted && tree.num_tips == 2;
  std::vector<int> edges;
  std::vector<double> weights;
  for (int node = 0; node < (one_edge ? 1 : tree.num_nodes()); ++node) {
    if (node == tree.root) continue;
    edges.push_back(node);
    weights.push_back(Weight(tree.IsTip(node)));
  }
  if (independent()) {
    for (const int edge : edges) tree.length[edge] = distribution_.Sample(random)[0];
  } else {
    const double total = distribution_.Sample(random)[0];
    const std::vector<double> shares =
        Distribution(Distribution::Kind::kDirichlet, weights).Sample(random);
    for (size_t i = 0; i < edges.size(); ++i) tree.length[edges[i]] = total * shares[i];
  }
  if (one_edge) tree.length[1] = tree.length[0] /= 2;
}

}  // namespace coppice
