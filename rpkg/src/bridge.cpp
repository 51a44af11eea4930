// Errors, hooks, plain values and specs.

#include "bridge.h"

#include <algorithm>
#include <cmath>

namespace coppice::r {
namespace {

Rcpp::Function Internal(const char* name) {
  return {std::string(name), Rcpp::Environment::namespace_env("coppice")};
}

std::vector<std::string> Names(SEXP value, std::string_view argument) {
  std::vector<std::string> names = ReadStrings(Rf_getAttrib(value, R_NamesSymbol), argument);
  names.resize(Rf_xlength(value));
  return names;
}

// Calls `visit(name, element)` for each element of a list or of NULL.
void ForEach(SEXP list, std::string_view argument,
             const std::function<void(const std::string&, SEXP)>& visit) {
  if (!Rf_isNewList(list)) Refuse(argument, "must be a list.");
  R_xlen_t i = 0;
  for (const std::string& name : Names(list, argument)) visit(name, VECTOR_ELT(list, i++));
}

std::vector<Spec::TipTime> ReadTipTimes(SEXP times, std::string_view argument) {
  std::vector<Spec::TipTime> tips;
  for (std::string& name : Names(times, argument)) tips.emplace_back().taxon = std::move(name);
  size_t i = 0;
  if (Rf_isString(times)) {
    for (std::string& text : ReadStrings(times, argument)) tips[i++].text = std::move(text);
  } else {
    for (const double value : ReadNumbers(times, argument)) tips[i++].value = value;
  }
  return tips;
}

}  // namespace

void Fail(const absl::Status& status) {
  Internal("abort_core")(String(ToStd(status.message())), absl::IsInvalidArgument(status));
  Rcpp::stop("abort_core() returned.");
}

void Notify(std::string_view message) { Internal("notify")(String(message)); }

Session::Session(SEXP progress) {
  if (!Rf_isNull(progress)) {
    hooks_.progress = [this, progress](double done, std::string_view status) {
      Guard([&] {
        const Rcpp::Function show(progress);
        show(done, String(status));
      });
    };
  }
  hooks_.notice = [this](std::string_view message) { Guard([&] { Notify(message); }); };
  hooks_.interrupted = [this] {
    Guard([] {
      Rcpp::unwindProtect(
          [](void*) {
            R_CheckUserInterrupt();
            return R_NilValue;
          },
          nullptr);
    });
    return escape_ != nullptr;
  };
}

void Session::Guard(const std::function<void()>& call) {
  if (escape_) return;
  try {
    call();
  } catch (...) {
    escape_ = std::current_exception();
  }
}

SEXP Field(SEXP list, std::string_view name) {
  if (TYPEOF(list) != VECSXP) return R_NilValue;
  SEXP names = Rf_getAttrib(list, R_NamesSymbol);
  for (R_xlen_t i = 0; i < Rf_xlength(names); ++i) {
    if (name == CHAR(STRING_ELT(names, i))) return VECTOR_ELT(list, i);
  }
  return R_NilValue;
}

std::vector<std::string> ReadStrings(SEXP value, std::string_view argument) {
  if (!Rf_isNull(value) && !Rf_isString(value)) Refuse(argument, "must be text.");
  std::vector<std::string> texts(Rf_xlength(value));
  for (R_xlen_t i = 0; i < Rf_xlength(value); ++i) {
    SEXP text = STRING_ELT(value, i);
    if (text == NA_STRING) Refuse(argument, "must not hold NA.");
    // Unmarked text is what the user's files and terminal hold, and the core compares bytes.
    texts[i] = Rf_getCharCE(text) == CE_LATIN1 ? Rf_translateCharUTF8(text) : CHAR(text);
  }
  return texts;
}

std::string ReadString(SEXP value, std::string_view argument) {
  if (Rf_xlength(value) != 1) Refuse(argument, "must be a single string.");
  return ReadStrings(value, argument)[0];
}

std::vector<double> ReadNumbers(SEXP value, std::string_view argument) {
  if (Rf_isNull(value)) return {};
  if (!Rf_isReal(value) && !Rf_isInteger(value)) Refuse(argument, "must be numeric.");
  if (Rf_isReal(value)) return {REAL(value), REAL(value) + Rf_xlength(value)};
  std::vector<double> numbers(Rf_xlength(value));
  const int* const whole = INTEGER(value);
  std::transform(whole, whole + numbers.size(), numbers.begin(),
                 [](int number) { return number == NA_INTEGER ? NA_REAL : number; });
  return numbers;
}

Rcpp::CharacterVector Strings(std::span<const std::string> texts) {
  Rcpp::CharacterVector strings(texts.size());
  R_xlen_t i = 0;
  for (const std::string& text : texts) {
    SET_STRING_ELT(strings, i++, Rf_mkCharCE(text.c_str(), CE_UTF8));
  }
  return strings;
}

Rcpp::CharacterVector String(std::string_view text) {
  const std::string copy(text);
  return Strings({&copy, 1});
}

Record& Record::Add(const char* name, SEXP value) {
  fields_.push_back(Rcpp::RObject(value), name);
  return *this;
}

Rcpp::List Record::DataFrame() const { return Internal("list2DF")(fields_); }

Options ReadOptionList(SEXP list, OptionTable table) {
  Options options(table);
  ForEach(list, "...", [&](const std::string& name, SEXP values) {
    size_t count = 0;
    const auto set = [&](const auto& value) {
      if (const absl::Status status = options.Set(name, value); !status.ok()) Fail(status);
      std::string dashed = name;
      std::ranges::replace(dashed, '_', '-');
      if (options.List(dashed).size() < ++count) Refuse(name, "takes only one value.");
    };
    if (Rf_isLogical(values)) {
      if (Rf_xlength(values) != 1 || LOGICAL(values)[0] == NA_LOGICAL) {
        Refuse(name, "must be one value, and not NA.");
      }
      set(LOGICAL(values)[0] ? "true" : "false");
    } else if (Rf_isString(values)) {
      for (const std::string& value : ReadStrings(values, name)) set(value);
    } else if (Rf_isNull(values) || Rf_isReal(values) || Rf_isInteger(values)) {
      for (const double value : ReadNumbers(values, name)) set(value);
    } else {
      Refuse(name, "must be a number, a string, TRUE or FALSE.");
    }
  });
  return options;
}

Spec ReadSpec(SEXP list, OptionTable table) {
  Spec spec;
  spec.options = ReadOptionList(Field(list, "options"), table);
  ForEach(Field(list, "genes"), "data", [&](const std::string& name, SEXP data) {
    Spec::Gene& gene = spec.genes.emplace_back();
    gene.name = name;
    if (Rf_inherits(data, "coppice_path")) {
      gene.path = ReadString(data, "data");
    } else {
      gene.alignment = ReadSequences(data, spec.options, name.empty() ? "data" : "data$" + name);
    }
  });
  for (const auto& [name, tree] :
       {std::pair<const char*, Spec::LabelledTree*>{"start_tree", &spec.start_tree},
        {"fixed_topology", &spec.fixed_topology},
        {"constraint_tree", &spec.constraint_tree}}) {
    if (!Rf_isNull(Field(list, name))) *tree = ReadPhylo(Field(list, name), name);
  }
  // The argument that each tree came from, if not `tree`.
  const std::vector<std::string> sources = ReadStrings(Field(list, "tree_sources"), "tree");
  ForEach(Field(list, "trees"), "tree", [&](const std::string&, SEXP tree) {
    const size_t i = spec.trees.size();
    spec.trees.push_back(ReadPhylo(tree, i < sources.size() ? sources[i] : "tree"));
  });
  spec.dates = ReadTipTimes(Field(list, "dates"), "dates");
  spec.ages = ReadTipTimes(Field(list, "ages"), "ages");
  ForEach(Field(list, "clades"), "clade", [&](const std::string& name, SEXP taxa) {
    spec.clades.push_back({name, ReadStrings(taxa, "clade")});
  });
  ForEach(Field(list, "parts"), "partitions", [&](const std::string& name, SEXP sites) {
    Spec::Sites& part = spec.parts.emplace_back();
    part.name = name;
    for (const double site : ReadNumbers(sites, "partitions")) {
      if (!(site >= 1 && site <= kMaxSites) || site != std::floor(site)) {
        Refuse("partitions", "must hold site numbers from 1, but \"", name, "\" has ", site, ".");
      }
      part.sites.push_back(static_cast<int>(site) - 1);
    }
  });
  ForEach(Field(list, "rate_matrices"), "model", [&](const std::string& part, SEXP model) {
    spec.rate_matrices.emplace_back(ReadRateMatrix(model)).part = part;
  });
  return spec;
}

}  // namespace coppice::r
