#include "core/analysis/inputs.h"

#include <algorithm>
#include <filesystem>

#include "core/analysis/sealed.h"
#include "core/base/archive.h"
#include "core/base/status.h"
#include "core/io/file.h"

namespace coppice {
namespace {

// Some options take a word in place of a file.
bool NamesFile(std::string_view option, const std::string& value) {
  if (option == "dates") return value != "names" && value != "none";
  if (option != "partitions") return true;
  std::error_code error;
  return value != "codon" && value != "none" && std::filesystem::exists(value, error) &&
         !std::filesystem::is_directory(value, error);
}

}  // namespace

const Inputs::File* Inputs::Find(std::string_view role) const {
  const auto file = std::ranges::find(files, role, &File::role);
  return file == files.end() ? nullptr : &*file;
}

std::string GeneRole(size_t gene) {
  return gene == 0 ? "alignment" : Concat("alignment ", gene + 1);
}

absl::StatusOr<Inputs> ReadInputs(const Spec& spec) {
  if (spec.genes.empty()) return BadInput("An alignment is needed.");
  Inputs inputs{.spec = spec, .files = {}};
  const auto read = [&](std::string role, const std::string& path) -> absl::Status {
    ASSIGN_OR_RETURN(std::string text, ReadText(path));
    inputs.files.push_back({std::move(role), path, std::move(text)});
    return absl::OkStatus();
  };
  for (size_t gene = 0; gene < spec.genes.size(); ++gene) {
    if (spec.genes[gene].alignment.num_taxa() > 0) continue;
    RETURN_IF_ERROR(read(GeneRole(gene), spec.genes[gene].path));
    inputs.spec.genes[gene].path.clear();
  }
  Options& options = inputs.spec.options;
  for (const char* option :
       {"partitions", "dates", "ages", "start-tree", "fixed-topology", "constraint-tree"}) {
    if (!options.Given(option) || !NamesFile(option, options.Text(option))) continue;
    RETURN_IF_ERROR(read(option, options.Text(option)));
    options.Clear(option);
  }
  for (const char* option : {"out", "force", "threads", "max-seconds", "dry-run"}) {
    options.Clear(option);
  }
  return inputs;
}

std::string SaveInputs(const Inputs& inputs) {
  ArchiveWriter archive;
  archive(inputs);
  return Sealed(archive.Take());
}

absl::StatusOr<Inputs> LoadInputs(std::string_view sealed, std::string_view what) {
  ASSIGN_OR_RETURN(const std::string_view bytes, Unsealed(sealed, what));
  Inputs inputs;
  ArchiveReader archive(bytes);
  archive(inputs);
  if (!archive.complete()) return BadInput(what, " does not hold the inputs of a run.");
  return inputs;
}

}  // namespace coppice
