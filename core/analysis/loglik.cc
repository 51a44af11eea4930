#include "core/analysis/loglik.h"

#include <algorithm>
#include <cmath>

#include "core/analysis/analysis.h"
#include "core/analysis/given_tree.h"
#include "core/analysis/site_models.h"
#include "core/base/status.h"
#include "core/base/thread_pool.h"
#include "core/io/table.h"
#include "core/io/tree_reader.h"
#include "core/likelihood/likelihood.h"

namespace coppice {
namespace {

// Trees are read and scored in batches, so that memory does not grow with their number.
constexpr size_t kBatch = 256;

struct FixedPart {
  Patterns patterns;
  Process process;
  double rate = 1;
};

absl::StatusOr<std::vector<FixedPart>> FixedParts(const Spec& spec, const Dataset& data,
                                                  const Hooks& hooks) {
  const std::vector<std::string>& given = spec.options.List("param");
  ASSIGN_OR_RETURN(ParameterSettings settings, ParameterSettings::Parse(given));
  for (const std::string& text : given) {
    if (ParseNumbers(SplitAssignment(text).value)) continue;
    return BadInput("--param ", text, ": a likelihood needs a number, as nothing is sampled.");
  }
  Analysis analysis;
  RETURN_IF_ERROR(AddSiteModels(spec, data, settings, hooks, analysis));
  ASSIGN_OR_RETURN(const Parameter rate, WithSetting({"rate", {}, {}, std::nullopt},
                                                     settings.Take("rate").value_or("1")));
  RETURN_IF_ERROR(settings.CheckAllTaken());
  Model& model = analysis.model;
  std::vector<FixedPart> parts;
  for (Part& part : model.parts) {
    auto process = part.substitution.FixedProcess();
    if (!process.ok())
      return At(data.parts.size() > 1 ? "Part " + part.name : "", process.status());
    const double relative = model.part_rates == kNone
                                ? 1
                                : model.parameters[model.part_rates].value[part.rate_group] /
                                      model.group_shares[part.rate_group];
    parts.push_back({std::move(part.patterns), *std::move(process), rate.value[0] * relative});
  }
  return parts;
}

absl::Status CheckLengths(const Tree& tree, const Dataset& data) {
  for (int node = 0; node < tree.num_nodes(); ++node) {
    const double length = tree.length[node];
    if (node == tree.root || (length >= 0 && std::isfinite(length))) continue;
    return BadInput(BranchName(tree, node, data), " has ",
                    std::isnan(length) ? "no length"
                                       : Concat("the ", length < 0 ? "negative " : "", "length ",
                                                NumberText(length)),
                    ". A likelihood needs a length from 0 on every branch.");
  }
  return absl::OkStatus();
}

double Score(const Tree& tree, std::span<const FixedPart> parts) {
  Tree scaled = tree;
  double sum = 0;
  for (const FixedPart& part : parts) {
    for (int node = 0; node < tree.num_nodes(); ++node)
      scaled.length[node] = tree.length[node] * part.rate;
    sum += LogLikelihood(scaled, part.patterns, part.process);
  }
  return sum;
}

// The trees of --tree, or else those in memory.
class TreeSource {
 public:
  TreeSource(const Spec& spec, const Dataset& data) : spec_(spec), data_(data) {}

  // Empty after the last.
  absl::StatusOr<std::vector<Tree>> NextBatch(const Hooks& hooks) {
    const std::string& path = spec_.options.Text("tree");
    if (!path.empty() && !reader_) {
      ASSIGN_OR_RETURN(reader_,
                       TreeReader::Open(path, {.taxa = data_.taxa(), .dropped = data_.deleted}));
    }
    std::vector<Tree> trees;
    TreeRecord record;
    for (; trees.size() < kBatch && !ended_; ++count_) {
      const std::string place = Concat(reader_ ? path + ", " : "--", "tree ", count_ + 1);
      if (reader_) {
        ASSIGN_OR_RETURN(const bool more, reader_->Next(record));
        ended_ = !more;
        if (ended_ && reader_->cut_short()) hooks.notice(place + " is cut short, and is left out.");
        if (ended_) break;
        trees.push_back(record.tree);
      } else {
        auto tree = MatchTree(spec_.trees[count_], data_);
        if (!tree.ok()) return At(place, tree.status());
        trees.push_back(*std::move(tree));
        ended_ = count_ + 1 == spec_.trees.size();
      }
      RETURN_IF_ERROR(At(place, CheckLengths(trees.back(), data_)));
    }
    return trees;
  }

 private:
  const Spec& spec_;
  const Dataset& data_;
  std::optional<TreeReader> reader_;
  size_t count_ = 0;
  bool ended_ = false;
};

}  // namespace

absl::StatusOr<std::vector<double>> Loglik(const Spec& spec, const Hooks& hooks) {
  if (!spec.options.Given("tree") && spec.trees.empty()) return BadInput("--tree is needed.");
  ASSIGN_OR_RETURN(const Inputs inputs, ReadInputs(spec));
  ASSIGN_OR_RETURN(const Dataset data, ResolveDataset(inputs, hooks));
  ASSIGN_OR_RETURN(const std::vector<FixedPart> parts, FixedParts(spec, data, hooks));
  TreeSource source(spec, data);
  ASSIGN_OR_RETURN(std::vector<Tree> trees, source.NextBatch(hooks));
  ThreadPool pool(std::clamp(static_cast<int>(trees.size()), 1, spec.options.Threads()));
  std::vector<double> values;
  while (!trees.empty()) {
    const size_t done = values.size();
    values.resize(done + trees.size());
    std::atomic<bool> stopped = false;
    pool.For(static_cast<int>(trees.size()), [&](int i, int worker) {
      if (worker == 0 && hooks.interrupted()) stopped = true;
      if (!stopped) values[done + i] = Score(trees[i], parts);
    });
    if (stopped) return absl::CancelledError("Interrupted.");
    ASSIGN_OR_RETURN(trees, source.NextBatch(hooks));
  }
  return values;
}

}  // namespace coppice
