// The one file that includes CLI11, which is slow to compile.

#include "core/cli/parse.h"

#include <CLI/CLI.hpp>
#include <string>
#include <vector>

#include "core/analysis/wording.h"
#include "core/base/status.h"
#include "core/substitution/model_spec.h"

namespace coppice {
namespace {

CLI::Option* Declare(CLI::App& app, const Option& option) {
  std::string names = Concat("--", option.name), help(option.help);
  if (option.letter != 0) names = Concat("-", std::string(1, option.letter), ",", names);
  if (!option.default_value.empty()) help += Concat(" (default: ", option.default_value, ")");
  CLI::Option* const declared =
      option.type == Option::Type::kFlag
          ? app.add_flag(names)
          : app.add_option(names)->option_text(std::string(option.value_name));
  return declared->description(help)->group(std::string(option.group))->take_all();
}

// A shell turns GTR{1,2}+G into the words GTR1+G and GTR2+G, and leaves the second as an operand.
absl::Status CheckBraces(std::span<char* const> words) {
  for (size_t i = 0; i < words.size(); ++i) {
    const std::string_view flag = words[i];
    const bool joined = flag.starts_with("--model=");
    if (!joined && flag != "-m" && flag != "--model") continue;
    std::vector<std::string> models;
    for (const char* const word : words.subspan(joined ? i : i + 1)) {
      models.push_back(SplitAssignment(word).value);
    }
    if (const std::optional<std::string> typed = UnexpandedModel(models)) {
      return BadInput("The shell has expanded the braces of the model into ", models[0], " ",
                      models[1], " and so on. Put it in quotes: --model '", *typed, "'");
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::optional<Invocation>> ParseCommand(const Command& command,
                                                       std::span<char* const> words) {
  RETURN_IF_ERROR(CheckBraces(words));
  const std::string name = Concat("coppice ", command.name);
  CLI::App app(std::string(command.summary), name);
  app.usage(Concat("Usage: ", name, " ", command.operand_name,
                   command.operands == Command::Operands::kMany ? "..." : "", " [OPTIONS]"));
  app.footer(Concat("Example: ", command.example));
  app.get_formatter()->enable_footer_formatting(false);
  Invocation invocation{.operands = {}, .options = Options(command.options()), .hooks = {}};
  if (command.operands != Command::Operands::kNone) {
    app.add_option(std::string(command.operand_name), invocation.operands)
        ->group("")
        ->expected(1, command.operands == Command::Operands::kOne ? 1 : -1)
        ->allow_extra_args(command.operands == Command::Operands::kMany);
  }
  std::vector<CLI::Option*> declared;
  for (const Option& option : command.options()) declared.push_back(Declare(app, option));
  try {
    app.parse(std::vector<std::string>(words.rbegin(), words.rend()));
  } catch (const CLI::CallForHelp&) {
    Print(app.help());
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    return BadInput(error.what(), ". See \"", name, " --help\".");
  }
  if (command.operands != Command::Operands::kNone && invocation.operands.empty())
    return BadInput(command.operand_name, " is required. See \"", name, " --help\".");
  for (size_t i = 0; i < declared.size(); ++i) {
    const Option& option = command.options()[i];
    const std::vector<std::string>& values = declared[i]->results();
    for (const std::string& value : values) {
      if (option.type != Option::Type::kList && value != values.front()) {
        return BadInput("--", option.name, " is given twice, as \"", values.front(), "\" and \"",
                        value, "\". Keep one.");
      }
      RETURN_IF_ERROR(invocation.options.Set(option.name, value));
    }
  }
  return invocation;
}

}  // namespace coppice
