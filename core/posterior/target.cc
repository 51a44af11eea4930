#include "core/posterior/target.h"

#include <algorithm>

namespace coppice {

Target::Target(const Model& model) : model_(model) {
  for (const Part& part : model.parts) {
    const bool ascertainment = part.substitution.spec().ascertainment;
    if (part.substitution.symmetric()) {
      sites_.emplace_back(FoldSymmetric(part.patterns), ascertainment);
    } else {
      sites_.emplace_back(part.patterns, ascertainment);
    }
  }
  for (const Parameter& parameter : model.parameters) {
    offsets_.push_back(offsets_.back() + static_cast<int>(parameter.value.size()));
  }
  for (int tip = 0; tip < model.num_taxa; ++tip) all_tips_ ^= TipKey(tip);
  const auto require = [&](const std::vector<int>& tips) {
    return required_.Insert(SplitKey(CladeKey(tips), std::ranges::count(tips, 0) > 0));
  };
  for (const std::vector<int>& tips : model.constraints) require(tips);
  for (const Calibration& calibration : model.calibrations)
    calibrated_.push_back(require(calibration.tips));
  NameColumns();
}

void Target::NameColumns() {
  columns_ = {"log_posterior", "log_likelihood", "log_prior", "tree_length"};
  if (dated()) columns_.emplace_back("root_age");
  if (dated() && model_.latest_date) columns_.emplace_back("root_date");
  if (polytomies()) columns_.emplace_back("inner_nodes");
  first_parameter_column_ = static_cast<int>(columns_.size());
  for (const Parameter& parameter : model_.parameters) {
    if (!parameter.prior) continue;
    if (parameter.labels.empty()) columns_.push_back(parameter.name);
    for (const std::string& label : parameter.labels)
      columns_.push_back(parameter.name + "." + label);
  }
  for (const Calibration& calibration : model_.calibrations)
    columns_.push_back("age." + calibration.name);
}

std::vector<double> Target::StartValues() const {
  std::vector<double> values;
  for (const Parameter& parameter : model_.parameters) {
    values.insert(values.end(), parameter.value.begin(), parameter.value.end());
  }
  return values;
}

std::vector<double> Target::ValuesOfRow(std::span<const double> row) const {
  std::vector<double> values = StartValues();
  int column = first_parameter_column_;
  for (int parameter = 0; parameter < model_.parameters.size(); ++parameter) {
    if (!sampled(parameter)) continue;
    for (int i = offsets_[parameter]; i < offsets_[parameter + 1]; ++i) values[i] = row[column++];
  }
  return values;
}

void Target::Gather(const std::vector<double>& values, std::span<const int> parameters,
                    std::vector<double>& out) const {
  for (const int parameter : parameters) {
    for (const double value : Values(values, parameter)) out.push_back(value);
  }
}

Process Target::BuildProcess(const std::vector<double>& values, int part) const {
  std::vector<double> own;
  Gather(values, model_.parts[part].parameters, own);
  return model_.parts[part].substitution.Build(own);
}

double Target::PartRate(const std::vector<double>& values, int part) const {
  const double rate = ClockRate(values);
  if (model_.part_rates == kNone) return rate;
  const int group = model_.parts[part].rate_group;
  return rate * values[offsets_[model_.part_rates] + group] / model_.group_shares[group];
}

}  // namespace coppice
