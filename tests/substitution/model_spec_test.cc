#include "core/substitution/model_spec.h"

#include <gtest/gtest.h>

#include <cmath>

#include "core/substitution/substitution_model.h"

namespace coppice {
namespace {

void ExpectMentions(const absl::Status& status, const std::string& words) {
  EXPECT_TRUE(absl::IsInvalidArgument(status)) << words;
  EXPECT_NE(std::string(status.message()).find(words), std::string::npos) << status;
}

TEST(ModelSpec, HasOneCanonicalForm) {
  for (const auto& [text, canonical] : std::vector<std::pair<std::string, std::string>>{
           {"jc69", "JC"},
           {" hky85{2} + g + i ", "HKY{2}+I+G4"},
           {"GTR{2,4,2,2,8,2}+F{.3,.2,.2,.3}", "GTR{1,2,1,1,4}+F{0.3,0.2,0.2,0.3}"},
           {"TN93{1e+1/3}+FO", "TN{10,3}+FO"},
           {"mk{3}+G8{.5}+ASC", "MK{3}+ASC+G8{0.5}"},
           {"dayhoff+F+I{0.2}", "Dayhoff+F+I{0.2}"},
           {"GTR2+FQ", "GTR2+FQ"},
           {"ordered{4}", "ORDERED{4}"},
           {"Q{-1, 1; 2, -2}+root{1,0}", "Q{-1,1;2,-2}+ROOT{1,0}"}}) {
    const auto spec = ModelSpec::Parse(text);
    ASSERT_TRUE(spec.ok()) << spec.status();
    EXPECT_EQ(spec->ToString(), canonical);
    EXPECT_EQ(ModelSpec::Parse(canonical)->ToString(), canonical);
  }
  EXPECT_EQ(ModelSpec::Default(DataType::kDna).ToString(), "GTR+G4");
  EXPECT_EQ(ModelSpec::Default(DataType::kProtein).ToString(), "LG+G4");
  EXPECT_EQ(ModelSpec::Default(DataType::kMorphology).ToString(), "MK+ASC+G4");
  EXPECT_EQ(ModelSpec::Default(DataType::kProtein).Citations().size(), 2);
}

TEST(ModelSpec, NamesTheFault) {
  for (const auto& [text, words] : std::vector<std::pair<std::string, std::string>>{
           {"", "empty"},
           {"HYK", "no model called HYK"},
           {"GTR+", "name is missing"},
           {"GTR+R4", "no modifier +R4"},
           {"GTR+G+G8", "twice"},
           {"GTR+F+FO", "twice"},
           {"GTR+G0", "categories"},
           {"K80+F", "called HKY"},
           {"JC2+F{.3,.7}", "called GTR2"},
           {"JC+I+ASC", "Drop one"},
           {"JC{1}", "takes 0 values"},
           {"GTR{1,2}", "takes 5 values"},
           {"HKY{-2}", "positive"},
           {"HKY{nan}", "not a number"},
           {"HKY{2}G", "plus sign is missing"},
           {"HKY{}", "empty"},
           {"JC+G{0}", "alpha"},
           {"JC+I{1}", "pinv"},
           {"F81+F{.5,.5}", "4 states"},
           {"F81+F{.5,.5,.5,.5}", "sum to 2"},
           {"MK{1}", "number of states"},
           {"MK{2.5}", "number of states"},
           {"MK+F{.5,.5}", "their number"},
           {"Q{-1,1,0", "single quotes"},
           {"Q{-1,1;1}", "square"},
           {"Q{-1,2;1,-1}", "Row 1 of Q sums to 1"},
           {"Q{1,-1;1,-1}", "negative rate"},
           {"Q{-1,1;0,0}", "irreducible"},
           {"Q{-1,1,0;1,-1,0;1,0,-1}", "row 3 cannot be reached"},
           {"Q{-1,1;1,-1}+ROOT{1,0,0}", "2 states"},
           {"Q{-1,1;1,-1}+ROOT{1.5,-.5}", "0 or more"},
           {"Q{-1,1;1,-1}+F", "own frequencies"},
           {"GTR1.5+G", "shell"},
           {"HKY{2}+F.3", "shell"},
           {"GTR2 GTR3 GTR1 GTR1 GTR4", "shell"}}) {
    ExpectMentions(ModelSpec::Parse(text).status(), words);
  }
}

TEST(ModelSpec, UndoesAShell) {
  using Words = std::vector<std::string>;
  EXPECT_EQ(UnexpandedModel(Words{"GTR1+G", "GTR2+G", "GTR1+G", "GTR1+G", "GTR4+G", "a.fasta"}),
            "GTR{1,2,1,1,4}+G");
  EXPECT_EQ(UnexpandedModel(Words{"GTR2+F.3", "GTR2+F.7"}), "GTR2+F{.3,.7}");
  Words product;
  for (const std::string rate : {"2", "3"}) {
    for (const char* frequency : {".3", ".2", ".2", ".3"})
      product.push_back("TN" + rate + "+F" + frequency);
  }
  EXPECT_EQ(UnexpandedModel(product), "TN{2,3}+F{.3,.2,.2,.3}");
  EXPECT_EQ(UnexpandedModel(Words{"GTR2", "GTR2"}), std::nullopt);
  EXPECT_EQ(UnexpandedModel(Words{"K80", "K81.fasta"}), std::nullopt);
  EXPECT_EQ(UnexpandedModel(Words{"GTR+G4", "a.fasta"}), std::nullopt);
}

TEST(ModelSpec, TakesAMatrixAsNumbers) {
  const std::vector<double> q = {-1.0 / 3, 1.0 / 3, 2, -2};
  const auto spec = ModelSpec::FromMatrix(2, q, {{0.25, 0.75}});
  ASSERT_TRUE(spec.ok());
  EXPECT_EQ(ModelSpec::Parse(spec->ToString())->values, q);
  ExpectMentions(ModelSpec::FromMatrix(3, q).status(), "square");
  ExpectMentions(ModelSpec::FromMatrix(2, {{std::nan(""), 1, 1, -1}}).status(), "row 1, column 1");
}

TEST(ModelSpec, RefusesDataOfAnotherKind) {
  const Alphabet dna = {DataType::kDna, "ACGT"};
  ExpectMentions(ModelSpec::Parse("LG")->NumStates(dna).status(), "is for protein");
  ExpectMentions(ModelSpec::Parse("Q{-1,1;1,-1}")->NumStates(dna).status(), "ACGT");
  ExpectMentions(SubstitutionModel::Bind(*ModelSpec::Parse("JC"), dna, nullptr, true).status(),
                 "MK");
  ExpectMentions(SubstitutionModel::Parse("MK").status(), "MK{3}");
}

// Cuts and splices of good models either fail or give a model that can be built.
TEST(ModelSpec, SurvivesSplicedText) {
  const std::vector<std::string> sources = {"GTR{1,2,3,4,5}+F{.3,.2,.2,.3}+I{.1}+G4{.5}",
                                            "Q{-1,1;2,-2}+ROOT{.5,.5}+G+ASC",
                                            "MK{3}+FO TN1+F.3 TN2+F.7"};
  int built = 0;
  for (const std::string& a : sources) {
    for (const std::string& b : sources) {
      for (size_t i = 0; i <= a.size(); ++i) {
        for (size_t j = 0; j <= b.size(); ++j) {
          const auto model = SubstitutionModel::Parse(a.substr(0, i) + b.substr(j));
          if (!model.ok()) continue;
          std::vector<double> values;
          for (const auto& p : model->free_parameters())
            values.insert(values.end(), p.start.begin(), p.start.end());
          EXPECT_LT(model->Build(values).q[0], 0);
          ++built;
        }
      }
    }
  }
  EXPECT_GT(built, 100);
}

}  // namespace
}  // namespace coppice
