#ifndef CORE_SUBSTITUTION_MODEL_SPEC_H_
#define CORE_SUBSTITUTION_MODEL_SPEC_H_

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "core/alignment/alignment.h"

namespace coppice {

struct Family;

// A valid model string, such as `HKY{2}+F+G4`, before it meets any data.
struct ModelSpec {
  enum class Frequencies : uint8_t { kOfFamily, kEqual, kCounted, kSampled, kGiven };

  // Names are read in any case. A model that a shell has brace-expanded is told so, if its words
  // are joined by spaces.
  static absl::StatusOr<ModelSpec> Parse(std::string_view text);
  // The model `Q{...}+ROOT{...}`. `q` is row-major; an empty `root` is the stationary distribution.
  static absl::StatusOr<ModelSpec> FromMatrix(int num_states, std::span<const double> q,
                                              std::span<const double> root = {});
  // GTR+G4, LG+G4 or MK+ASC+G4.
  static ModelSpec Default(DataType type);

  // The canonical form, which Parse reads back to the same bits.
  std::string ToString() const;
  // The sources of the matrix and of its modifiers, each a full reference.
  std::vector<std::string> Citations() const;

  // The kind of data that it is for. `Q{...}` fits any.
  std::optional<DataType> data_type() const;
  // Whether it is `MK` without a number, so that characters go by their own number of states.
  bool groups_by_states() const { return num_states == 0; }
  // The number of states that sites of this alphabet have under the model, or why it does not fit.
  // For morphology that may be more or fewer than the alphabet lists.
  absl::StatusOr<int> NumStates(const Alphabet& alphabet) const;
  // The alphabet to simulate in: DNA, protein or digits. Fails for `MK` without a number.
  absl::StatusOr<Alphabet> OwnAlphabet() const;

  const Family* family = nullptr;
  int num_states = 0;
  std::vector<double> values;  // The exchange rates in braces, or Q. Empty if free.
  std::vector<double> root;    // Of +ROOT.
  Frequencies frequencies = Frequencies::kOfFamily;
  std::vector<double> given_frequencies;
  int gamma_categories = 0;  // 0 without +G.
  std::optional<double> alpha;
  bool invariant = false;
  std::optional<double> pinv;
  bool ascertainment = false;
  bool ordered = false;  // Only neighbouring states exchange. For MK.
};

// If a shell made `words` out of one unquoted model, as `GTR1+G GTR2+G` out of `GTR{1,2}+G`, the
// model as it was typed. Words after those of the model are ignored.
std::optional<std::string> UnexpandedModel(std::span<const std::string> words);

}  // namespace coppice

#endif  // CORE_SUBSTITUTION_MODEL_SPEC_H_
