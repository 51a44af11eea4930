#ifndef CORE_SUBSTITUTION_SUBSTITUTION_MODEL_H_
#define CORE_SUBSTITUTION_SUBSTITUTION_MODEL_H_

#include <span>
#include <string>
#include <vector>

#include "core/substitution/process.h"

namespace coppice {

// A model string bound to a number of states: a Process for any values of its free parameters.
class SubstitutionModel {
 public:
  struct Parameter {
    std::string name;                 // As in --param.
    std::vector<std::string> labels;  // The components of a simplex; empty for a number.
    std::vector<double> start;
  };

  const std::vector<Parameter>& free_parameters() const { return free_parameters_; }
  // Whether renaming the states changes no likelihood, whatever the parameters.
  bool symmetric() const { return symmetric_; }

  // `values` are those of free_parameters(), end to end.
  Process Build(std::span<const double> values) const;

 private:
  std::vector<Parameter> free_parameters_;
  bool symmetric_ = false;
};

}  // namespace coppice

#endif  // CORE_SUBSTITUTION_SUBSTITUTION_MODEL_H_
