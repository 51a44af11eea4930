#ifndef CORE_POSTERIOR_TARGET_H_
#define CORE_POSTERIOR_TARGET_H_

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "core/likelihood/site_blocks.h"
#include "core/posterior/model.h"
#include "core/summary/key_index.h"
#include "core/tree/tree.h"

namespace coppice {

// A point of the posterior. The tree is binary: an inner edge of length zero stands for a
// multifurcation, and an unrooted tree of two tips has all its length on one edge. Under a relaxed
// clock the root has a rate too, which nothing uses, so that any node may become the root.
struct State {
  void Fields(auto& archive) { archive(tree, values); }

  Tree tree;
  std::vector<double> values;  // Those of Model::parameters, end to end.
};

// What all the chains on a model share, and never change.
class Target {
 public:
  // `model` must outlive the target.
  explicit Target(const Model& model);

  const Model& model() const { return model_; }
  bool dated() const { return model_.tree_prior.dated(); }
  bool relaxed() const { return model_.rate_sd != kNone; }
  bool polytomies() const { return model_.tree_prior.kind == TreePrior::Kind::kPolytomy; }
  bool sampled(int parameter) const {
    return parameter != kNone && model_.parameters[parameter].prior;
  }
  // Of a sampled parameter.
  const Distribution& prior(int parameter) const {
    return *model_.parameters[parameter].prior;  // NOLINT(bugprone-unchecked-optional-access)
  }
  const SiteBlocks& sites(int part) const { return sites_[part]; }

  // Where a parameter begins in State::values.
  int offset(int parameter) const { return offsets_[parameter]; }
  std::span<const double> Values(const std::vector<double>& values, int parameter) const {
    return std::span(values).subspan(offsets_[parameter],
                                     offsets_[parameter + 1] - offsets_[parameter]);
  }
  std::vector<double> StartValues() const;
  // Appends the values of several parameters.
  void Gather(const std::vector<double>& values, std::span<const int> parameters,
              std::vector<double>& out) const;
  Process BuildProcess(const std::vector<double>& values, int part) const;
  double ClockRate(const std::vector<double>& values) const {
    return model_.rate == kNone ? 1 : values[offsets_[model_.rate]];
  }
  // What turns a length into a distance in this part.
  double PartRate(const std::vector<double>& values, int part) const;

  // A clade's key or, in an unrooted tree, that of the split's side without tip 0.
  uint64_t SplitKey(uint64_t clade, bool holds_first_tip) const {
    return holds_first_tip && !model_.tree_prior.rooted() ? clade ^ all_tips_ : clade;
  }
  uint64_t all_tips() const { return all_tips_; }
  // The splits that every tree must have: the constraints, and what is calibrated.
  const KeyIndex& required() const { return required_; }
  int required_for(int calibration) const { return calibrated_[calibration]; }

  // The names in a row of draws.
  const std::vector<std::string>& columns() const { return columns_; }

  // Whether a parameter is sampled, or an age calibrated.
  bool has_numbers() const { return columns_.size() > first_parameter_column_; }
  std::vector<double> ValuesOfRow(std::span<const double> row) const;

 private:
  void NameColumns();

  const Model& model_;
  std::vector<SiteBlocks> sites_;
  std::vector<int> offsets_ = {0};
  uint64_t all_tips_ = 0;
  KeyIndex required_;
  std::vector<int> calibrated_;
  std::vector<std::string> columns_;
  int first_parameter_column_ = 0;  // Where the sampled parameters begin.
};

}  // namespace coppice

#endif  // CORE_POSTERIOR_TARGET_H_
