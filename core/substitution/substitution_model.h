#ifndef CORE_SUBSTITUTION_SUBSTITUTION_MODEL_H_
#define CORE_SUBSTITUTION_SUBSTITUTION_MODEL_H_

#include <array>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "core/alignment/alignment.h"
#include "core/alignment/patterns.h"
#include "core/substitution/model_spec.h"
#include "core/substitution/process.h"

namespace coppice {

// A model string bound to a number of states: a Process for any values of its free parameters.
class SubstitutionModel {
 public:
  // The numbers kappa, kappa1, kappa2, alpha and pinv, and the simplices rates and freqs.
  struct Parameter {
    std::string name;                 // As in --param.
    std::vector<std::string> labels;  // The components of a simplex; empty for a number.
    std::vector<double> start;
    std::string default_prior;  // For Distribution::Parse.
  };

  // `data`, which may be null, gives the counted frequencies (so do not fold it first) and the
  // number of states of a plain `MK`. `ordered` marks ordered characters, which need `MK`.
  static absl::StatusOr<SubstitutionModel> Bind(const ModelSpec& spec, const Alphabet& alphabet,
                                                const Patterns* data = nullptr,
                                                bool ordered = false);
  // Parses a model and binds it to its own alphabet, without data.
  static absl::StatusOr<SubstitutionModel> Parse(std::string_view text);

  // Gives a free parameter a value, as braces would.
  absl::Status Fix(std::string_view name, std::span<const double> values);

  const std::vector<Parameter>& free_parameters() const { return free_parameters_; }
  // Whether renaming the states changes no likelihood, whatever the parameters.
  bool symmetric() const { return symmetric_; }
  // Whether it is reversible from its root distribution, as an unrooted tree needs.
  bool reversible() const { return base_.reversible; }
  int num_states() const { return base_.num_states; }
  // With the values that Fix gave, and the number of states.
  const ModelSpec& spec() const { return spec_; }
  std::string ToString() const { return spec_.ToString(); }

  // `values` are those of free_parameters(), end to end.
  Process Build(std::span<const double> values) const;
  // For where nothing is sampled. Free frequencies are counted, or equal if there was no data. Any
  // other free parameter is an error.
  absl::StatusOr<Process> FixedProcess() const;

 private:
  void Prepare();

  ModelSpec spec_;
  std::string symbols_;
  std::vector<double> counted_;
  std::vector<Parameter> free_parameters_;
  bool symmetric_ = false;
  bool free_exchanges_ = false, free_frequencies_ = false;
  std::array<double, 2> lone_kappa_{};  // Where just one of TN's ratios is fixed; else 0.
  std::vector<double> frequencies_;
  std::vector<double> exchanges_;  // Symmetric, states by states.
  Process base_;                   // All that no free parameter changes.
};

// The states' frequencies as IQ-TREE counts them: an ambiguous cell is shared among its states.
std::vector<double> CountFrequencies(const Patterns& patterns);

}  // namespace coppice

#endif  // CORE_SUBSTITUTION_SUBSTITUTION_MODEL_H_
