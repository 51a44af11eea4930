#include "core/analysis/sites_needed.h"

#include <gtest/gtest.h>

#include <cmath>

#include "core/io/tree_reader.h"
#include "tests/study/helpers.h"

namespace coppice {
namespace {

absl::StatusOr<SitesNeeded> Needed(const std::string& newick, const Settings& changes = {}) {
  Spec spec = MakeSpec(SitesNeededOptions(), {{"seed", "1"}, {"replicates", "12"}}, changes);
  const TreeFile file = *ParseTrees(newick, "test");
  spec.trees = {{file.taxa, file.trees[0].tree}};
  return EstimateSitesNeeded(spec, {});
}

// With so few changes there is no homoplasy. One change on the inner edge settles the quartet, and
// without one the support is 1/3. So the mean support is 1 - (2/3) exp(-k x), which is 0.8 at
// k x = log(10/3).
TEST(SitesNeeded, MatchesTheWaitForOneChange) {
  const SitesNeeded needed =
      *Needed("((a:1e-5,b:1e-5):1e-5,c:1e-5,d:1e-5);",
              {{"support", "0.8"}, {"replicates", "100"}, {"param", "branch=exp(1e4)"}});
  const double expected = std::log(10.0 / 3) / 1e-5;
  EXPECT_NEAR(std::log(needed.sites / expected), 0, 0.35);
  EXPECT_LT(needed.lower, needed.sites);
  EXPECT_GT(needed.upper, needed.sites);
  EXPECT_NEAR(std::log(needed.upper / needed.lower), 0.55, 0.3);
}

TEST(SitesNeeded, DoesNotDependOnThreadsAndIsCensored) {
  const std::string tree = "((a:0.1,b:0.1):0.02,c:0.1,d:0.1);";
  EXPECT_EQ(Needed(tree, {{"threads", "1"}})->sites, Needed(tree, {{"threads", "3"}})->sites);
  const SitesNeeded censored = *Needed(tree, {{"max-sites", "20"}});
  EXPECT_TRUE(std::isinf(censored.sites));
  EXPECT_EQ(censored.curve.back().sites, 20);
  EXPECT_EQ(Needed(tree, {{"support", "0.05"}})->sites, 1);
  EXPECT_TRUE(std::isnan(Needed(tree, {{"replicates", "1"}})->lower));
}

TEST(SitesNeeded, RefusesWhatNoDataCouldShow) {
  ExpectRefusal(Needed("(a:1,b:1,c:1,d:1);").status(), "polytomy");
  ExpectRefusal(Needed("((a:1,b:1):0,c:1,d:1);").status(), "length 0");
  ExpectRefusal(Needed("((a,b),c,d);").status(), "without a length");
  ExpectRefusal(Needed("(a:1,b:1,c:1);").status(), "from 4");
  ExpectRefusal(Needed("((a:1,b:1):1,c:1,d:1);", {{"prior", "kingman"}}).status(), "rooted");
  ExpectRefusal(Needed("((a:1,b:1):1,c:1);", {{"prior", "kingman"}}).status(), "one distance");
  ExpectRefusal(Needed("((a:1,b:1):1,c:1,d:1);", {{"support", "95"}}).status(), "below 1");
}

}  // namespace
}  // namespace coppice
