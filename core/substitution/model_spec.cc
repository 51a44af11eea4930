#include "core/substitution/model_spec.h"

#include "absl/strings/str_join.h"
#include "core/alignment/alphabet.h"
#include "core/base/numbers.h"
#include "core/base/status.h"
#include "core/substitution/families.h"

namespace coppice {
namespace {

std::string InBraces(std::span<const double> values) {
  return values.empty() ? "" : Concat("{", ExactText(values), "}");
}

std::string InBraces(std::optional<double> value) {
  return value ? Concat("{", ExactText(*value), "}") : "";
}

std::string_view Describe(DataType type) {
  if (type == DataType::kDna) return "DNA";
  return type == DataType::kProtein ? "protein" : "binary or morphological characters";
}

}  // namespace

ModelSpec ModelSpec::Default(DataType type) {
  ModelSpec spec;
  spec.family = FindFamily(type == DataType::kDna       ? "GTR"
                           : type == DataType::kProtein ? "LG"
                                                        : "MK");
  spec.num_states = spec.family->num_states;
  spec.gamma_categories = 4;
  spec.ascertainment = type == DataType::kMorphology;
  return spec;
}

std::string ModelSpec::ToString() const {
  std::string text(ordered ? "ORDERED" : family->name);
  if (family->general()) {
    std::vector<std::string> rows;
    for (size_t first = 0; first < values.size(); first += num_states) {
      rows.push_back(ExactText(std::span(values).subspan(first, num_states)));
    }
    text += Concat("{", absl::StrJoin(rows, ";"), "}");
  } else if (family->num_states == 0 && num_states > 0) {
    text += Concat("{", num_states, "}");
  } else {
    text += InBraces(values);
  }
  if (!root.empty()) text += "+ROOT" + InBraces(root);
  if (frequencies == Frequencies::kEqual) text += "+FQ";
  if (frequencies == Frequencies::kCounted) text += "+F";
  if (frequencies == Frequencies::kSampled) text += "+FO";
  if (frequencies == Frequencies::kGiven) text += "+F" + InBraces(given_frequencies);
  if (ascertainment) text += "+ASC";
  if (invariant) text += "+I" + InBraces(pinv);
  if (gamma_categories > 0) text += Concat("+G", gamma_categories, InBraces(alpha));
  return text;
}

std::vector<std::string> ModelSpec::Citations() const {
  std::vector<std::string> citations;
  if (!family->citation.empty()) citations.emplace_back(family->citation);
  if (ascertainment && family->name != "MK") citations.emplace_back(FindFamily("MK")->citation);
  if (gamma_categories > 0) {
    citations.emplace_back(
        "Yang Z (1994). Maximum likelihood phylogenetic estimation from DNA sequences with "
        "variable rates over sites: approximate methods. J Mol Evol 39:306-314.");
  }
  return citations;
}

std::optional<DataType> ModelSpec::data_type() const { return family->type; }

absl::StatusOr<int> ModelSpec::NumStates(const Alphabet& alphabet) const {
  if (const std::optional<DataType> type = family->type; type && *type != alphabet.type) {
    return BadInput("The model ", family->name, " is for ", Describe(*type), ", but the data are ",
                    Describe(alphabet.type), ". Choose a model such as ",
                    Default(alphabet.type).ToString(), ", or set the data type with seqtype.");
  }
  if (num_states == 0) return std::max(alphabet.num_states(), 2);
  if (alphabet.type != DataType::kMorphology && num_states != alphabet.num_states()) {
    return BadInput("Q has ", num_states, " rows, but ", Describe(alphabet.type), " has ",
                    alphabet.num_states(), " states. Give a row for each of ", alphabet.symbols,
                    ".");
  }
  return num_states;
}

absl::StatusOr<Alphabet> ModelSpec::OwnAlphabet() const {
  if (family->type == DataType::kDna) return DnaAlphabet();
  if (family->type == DataType::kProtein) return ProteinAlphabet();
  if (num_states == 0) {
    return BadInput("Without data, MK needs its number of states, as in 'MK{3}'.");
  }
  return MorphologyAlphabet(num_states);
}

}  // namespace coppice
