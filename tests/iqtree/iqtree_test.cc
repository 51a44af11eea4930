// The likelihood of every model against the values that record.sh took from IQ-TREE.

#include <gtest/gtest.h>

#include <set>

#include "core/analysis/loglik.h"
#include "core/io/file.h"
#include "core/io/table.h"
#include "core/substitution/families.h"
#include "core/substitution/model_spec.h"

namespace coppice {
namespace {

TEST(Iqtree, AgreesOnEveryModel) {
  const std::string folder = "tests/iqtree/";
  const std::vector<TableRow> rows =
      *ParseTable(*ReadText(folder + "values.tsv"), '\t', "values.tsv");
  std::set<const Family*> families;
  for (const TableRow& row : std::span(rows).subspan(1)) {
    const std::string& model = row.cells[1];
    Spec spec(LoglikOptions());
    spec.genes = {{.path = folder + row.cells[0]}};
    ASSERT_TRUE(spec.options.Set("tree", folder + "tree.nwk").ok());
    ASSERT_TRUE(spec.options.Set("model", model).ok());
    const auto values = Loglik(spec, {});
    ASSERT_TRUE(values.ok()) << model << ": " << values.status();
    EXPECT_NEAR(values->at(0) / std::stod(row.cells[2]), 1, 1e-6) << row.cells[0] << " " << model;
    families.insert(ModelSpec::Parse(model)->family);
  }
  for (const Family& family : Families()) {
    EXPECT_TRUE(family.general() || families.contains(&family)) << family.name << " has no value";
  }
}

}  // namespace
}  // namespace coppice
