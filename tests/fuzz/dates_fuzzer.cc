#include "core/io/dates.h"
#include "tests/fuzz/check.h"

namespace coppice {

void Fuzz(std::string_view text) {
  const std::vector<std::string> name = {std::string(text)};
  Accepted(DatesFromNames(name).status());
  const auto table = ParseDateTable(text, "f", text.size() % 4 == 0);
  if (!Accepted(table.status())) return;
  const std::vector<std::string> taxa = {"a", "b"};
  const auto dates = ResolveDates(*table, taxa);
  if (!Accepted(dates.status())) return;
  for (const DateRange& date : *dates) Check(date.low <= date.high && !IsoDate(date.low).empty());
}

}  // namespace coppice
