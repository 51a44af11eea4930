#include "core/substitution/process.h"

#include <gtest/gtest.h>

#include <cmath>
#include <numeric>

#include "core/base/text.h"
#include "core/substitution/families.h"
#include "core/substitution/substitution_model.h"

namespace coppice {
namespace {

Process Fixed(std::string_view text) { return *SubstitutionModel::Parse(text)->FixedProcess(); }

std::vector<double> Transitions(const Process& process, double distance) {
  std::vector<double> matrix(process.q.size());
  TransitionMatrix(process, distance, matrix);
  return matrix;
}

void ExpectClose(const std::vector<double>& a, const std::vector<double>& b, double tolerance) {
  ASSERT_EQ(a.size(), b.size());
  for (size_t i = 0; i < a.size(); ++i) EXPECT_NEAR(a[i], b[i], tolerance) << i;
}

// Uneven values for every free parameter.
std::vector<std::vector<double>> SomeValues(const SubstitutionModel& model) {
  std::vector<std::vector<double>> all;
  double x = 0.3;
  for (const auto& parameter : model.free_parameters()) {
    std::vector<double>& values = all.emplace_back(parameter.start);
    for (double& value : values) value = 0.05 + 0.9 * (x = std::fmod(x + 0.618, 1));
    const double sum = values.size() > 1 ? std::accumulate(values.begin(), values.end(), 0.0) : 1;
    for (double& value : values) value /= sum;
  }
  return all;
}

Process BuildFrom(const SubstitutionModel& model, std::span<const std::vector<double>> values) {
  std::vector<double> flat;
  for (const auto& some : values) flat.insert(flat.end(), some.begin(), some.end());
  return model.Build(flat);
}

std::vector<SubstitutionModel> EveryModel() {
  std::vector<SubstitutionModel> models = {*SubstitutionModel::Parse("ORDERED{7}")};
  for (const Family& family : Families()) {
    for (const char* rest :
         {"", family.free_frequencies || family.num_states > 4 ? "+FO+I+G4" : "+I+G4",
          "+I+G4{0.7}"}) {
      if (family.general()) continue;
      models.push_back(*SubstitutionModel::Parse(
          Concat(family.name, family.num_states == 0 ? "{5}" : "", rest)));
    }
  }
  return models;
}

TEST(Process, NamedModelsMakeOneChangePerUnitAndBothExponentialsAgree) {
  for (const SubstitutionModel& model : EveryModel()) {
    SCOPED_TRACE(model.ToString());
    const Process process = BuildFrom(model, SomeValues(model));
    const int n = process.num_states;
    double changes = 0, mean_rate = 0;
    for (int i = 0; i < n; ++i) changes -= process.root[i] * process.q[i * n + i];
    for (const double rate : process.category_rates) mean_rate += rate;
    EXPECT_NEAR(changes, 1, 1e-13);
    EXPECT_NEAR(mean_rate * (1 - process.invariant),
                static_cast<double>(process.category_rates.size()), 1e-13);
    EXPECT_TRUE(process.reversible);
    ExpectClose(StationaryDistribution(n, process.q), process.root, 1e-14);
    Process plain = process;
    plain.eigenvalues.clear();
    for (const double distance : {0.0, 1e-7, 0.3, 40.0}) {
      ExpectClose(Transitions(process, distance), Transitions(plain, distance), 1e-12);
    }
  }
}

TEST(Process, FixingByNameInAnyOrderEqualsBuilding) {
  for (const SubstitutionModel& free : EveryModel()) {
    for (const bool from_front : {true, false}) {
      SCOPED_TRACE(free.ToString());
      SubstitutionModel model = free;
      auto values = SomeValues(model);
      const Process expected = BuildFrom(model, values);
      while (!values.empty()) {
        const int place = from_front ? 0 : static_cast<int>(values.size()) - 1;
        const std::string name = model.free_parameters()[place].name;
        ASSERT_TRUE(model.Fix(name, values[place]).ok());
        values.erase(values.begin() + place);
        ExpectClose(BuildFrom(model, values).q, expected.q, 1e-13);
        ExpectClose(BuildFrom(model, values).category_rates, expected.category_rates, 1e-13);
      }
      EXPECT_EQ(Fixed(model.ToString()).q, model.FixedProcess()->q);
    }
  }
}

TEST(Process, RefusesBadValuesAndKeepsTheModel) {
  SubstitutionModel model = *SubstitutionModel::Parse("HKY+G");
  EXPECT_FALSE(model.Fix("kappa", {{-1.0}}).ok());
  EXPECT_FALSE(model.Fix("kappa", {{1.0, 2.0}}).ok());
  EXPECT_FALSE(model.Fix("pinv", {{0.1}}).ok());
  EXPECT_FALSE(model.FixedProcess().ok());
  EXPECT_EQ(model.ToString(), "HKY+G4");
}

TEST(Process, MergesRepeatedEigenvalues) {
  EXPECT_EQ(Fixed("JC2").eigenvalues, std::vector<double>{-2});
  EXPECT_EQ(Fixed("POISSON").eigenvalues.size(), 1);
  EXPECT_EQ(Fixed("F81+F{.1,.2,.3,.4}").eigenvalues.size(), 1);
  EXPECT_EQ(Fixed("Q{-2,1,1;1,-2,1;1,1,-2}").eigenvalues.size(), 1);
  ExpectClose(Fixed("K80{4}").eigenvalues, {-4.0 / 6, -10.0 / 6}, 1e-15);
  EXPECT_EQ(Fixed("LG").eigenvalues.size(), 19);
}

// Its eigenvalue -3 is repeated, so P00(t) = 4/9 + (5/9 + 2t/3) exp(-3t).
TEST(Process, ExponentiatesAMatrixWithoutAnEigenbasis) {
  const Process process = Fixed("Q{-1,1,0;0,-1,1;4,0,-4}");
  EXPECT_FALSE(process.reversible);
  EXPECT_TRUE(process.eigenvalues.empty());
  ExpectClose(process.root, {4.0 / 9, 4.0 / 9, 1.0 / 9}, 1e-15);
  for (const double t : {1e-3, 0.5, 7.0, 1e9}) {
    EXPECT_NEAR(Transitions(process, t)[0], 4.0 / 9 + (5.0 / 9 + 2 * t / 3) * std::exp(-3 * t),
                1e-14);
  }
  EXPECT_NEAR(Transitions(process, 1e-20)[2] / 5e-41, 1, 1e-12);
}

TEST(Process, KnowsSymmetryAndReversibility) {
  for (const char* text : {"JC+G", "JC2", "MK{5}+ASC", "POISSON+I", "K80{1}", "Q{-3,3;3,-3}"}) {
    EXPECT_TRUE(SubstitutionModel::Parse(text)->symmetric()) << text;
  }
  for (const char* text : {"K80", "F81", "GTR2", "ORDERED{3}", "LG+FQ", "JC2+ROOT{.4,.6}"}) {
    EXPECT_FALSE(SubstitutionModel::Parse(text)->symmetric()) << text;
  }
  EXPECT_TRUE(Fixed("Q{-1,1;3,-3}+ROOT{.75,.25}").reversible);
  EXPECT_FALSE(Fixed("Q{-1,1;3,-3}+ROOT{.5,.5}").reversible);
  EXPECT_EQ(Fixed("Q{-1,1;3,-3}+ROOT{.5,.5}").eigenvalues.size(), 1);
  EXPECT_FALSE(SubstitutionModel::Parse("GTR2+ROOT{.5,.5}")->reversible());
}

TEST(Process, CountsFrequenciesEvenOfAStateThatIsAbsent) {
  PatternCounter counter(2, 4);
  counter.Add(std::vector<uint8_t>{0, 1}, 3);
  counter.Add(std::vector<uint8_t>{0, 2});
  const auto model = SubstitutionModel::Bind(*ModelSpec::Parse("HKY{3}"), {DataType::kDna, "ACGT"},
                                             &counter.patterns());
  const Process process = *model->FixedProcess();
  ExpectClose(process.root, {0.5, 0.375, 0.125, 0}, 1e-9);
  Process plain = process;
  plain.eigenvalues.clear();
  ExpectClose(Transitions(process, 0.2), Transitions(plain, 0.2), 1e-10);
}

}  // namespace
}  // namespace coppice
