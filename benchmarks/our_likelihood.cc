// Usage: our_likelihood MODEL TAXA PATTERNS FILE. Simulates distinct patterns, writes the problem
// to FILE for peer_likelihood, and prints the seconds and the value of one full likelihood.

#include <cstdio>
#include <fstream>
#include <string>
#include <vector>

#include "benchmarks/timing.h"
#include "core/base/status.h"
#include "core/likelihood/likelihood.h"
#include "core/priors/draw_tree.h"
#include "core/substitution/substitution_model.h"

namespace coppice {
namespace {

Patterns Evolve(const Tree& tree, const Process& process, int count, Random& random) {
  const size_t states = process.num_states;
  PatternCounter counter(tree.num_tips, process.num_states);
  std::vector<uint8_t> column(tree.num_nodes());
  std::vector<double> matrix(states * states);
  while (counter.patterns().size() < count) {
    const double rate =
        process.category_rates[random.Below(static_cast<int>(process.category_rates.size()))];
    for (const int node : tree.Preorder()) {
      std::span<const double> weights = process.root;
      if (node != tree.root) {
        TransitionMatrix(process, rate * tree.length[node], matrix);
        weights = std::span(matrix).subspan(column[tree.parent[node]] * states, states);
      }
      column[node] = random.Weighted(weights);
    }
    counter.Add(std::span(column).first(tree.num_tips));
  }
  return counter.patterns();
}

void WriteProblem(const Tree& tree, const Process& process, const Patterns& patterns,
                  std::ofstream file) {
  file.precision(17);
  const int states = process.num_states;
  file << tree.num_tips << ' ' << patterns.size() << ' ' << states << ' '
       << process.category_rates.size();
  for (const auto* values :
       {&process.root, &process.category_rates, &patterns.weights, &tree.length}) {
    for (const double value : *values) file << ' ' << value;
  }
  for (int i = 0; i < states; ++i) {
    for (int j = i + 1; j < states; ++j) file << ' ' << process.q[i * states + j] / process.root[j];
  }
  for (const int node : tree.Postorder()) {
    const int left = tree.first_child[node];
    if (left != kNone) file << ' ' << node << ' ' << left << ' ' << tree.next_sibling[left];
  }
  for (int tip = 0; tip < tree.num_tips; ++tip) {
    for (int i = 0; i < patterns.size(); ++i) file << ' ' << int{patterns.Column(i)[tip]};
  }
}

absl::Status Measure(const std::string& text, int taxa, int count, const std::string& path) {
  ASSIGN_OR_RETURN(const SubstitutionModel model, SubstitutionModel::Parse(text));
  ASSIGN_OR_RETURN(const Process process, model.FixedProcess());
  if (taxa < 12 || count < 1 || count > 100000) {
    return BadInput("Give at least 12 taxa, and from 1 to 100,000 patterns.");
  }
  Random random(1);
  ASSIGN_OR_RETURN(Tree tree, DrawTree({.kind = TreePrior::Kind::kRootedUniform}, taxa, random));
  for (double& length : tree.length) length = 0.1 * random.Exponential();
  const Patterns patterns = Evolve(tree, process, count, random);
  WriteProblem(tree, process, patterns, std::ofstream(path));

  const SiteBlocks sites(patterns, false);
  Transitions transitions;
  transitions.Assign(process, sites);
  WholeLikelihood likelihood(sites, transitions.shape());
  // A new rate at each call, so that no transition matrix is reused.
  double rate = 1;
  const double seconds =
      SecondsPerCall([&] { likelihood.Evaluate(tree, transitions, rate += 1e-9); });
  std::printf("coppice %g %.6f\n", seconds, likelihood.Evaluate(tree, transitions, 1));
  return absl::OkStatus();
}

}  // namespace
}  // namespace coppice

int main(int count, char** words) {  // NOLINT(bugprone-exception-escape)
  if (count != 5) return 2;
  const absl::Status status =
      coppice::Measure(words[1], std::stoi(words[2]), std::stoi(words[3]), words[4]);
  if (!status.ok()) std::fprintf(stderr, "%s\n", status.ToString().c_str());
  return status.ok() ? 0 : 2;
}
