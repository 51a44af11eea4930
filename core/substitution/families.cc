#include "core/substitution/families.h"

#include <algorithm>
#include <array>

#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "core/base/text.h"

namespace coppice {
namespace {

constexpr std::string_view kJukesCantor =
    "Jukes TH, Cantor CR (1969). Evolution of protein molecules. In Mammalian Protein Metabolism, "
    "21-132. Academic Press.";
constexpr std::string_view kKimura80 =
    "Kimura M (1980). A simple method for estimating evolutionary rates of base substitutions "
    "through comparative studies of nucleotide sequences. J Mol Evol 16:111-120.";
constexpr std::string_view kKimura81 =
    "Kimura M (1981). Estimation of evolutionary distances between homologous nucleotide "
    "sequences. Proc Natl Acad Sci USA 78:454-458.";
constexpr std::string_view kFelsenstein =
    "Felsenstein J (1981). Evolutionary trees from DNA sequences: a maximum likelihood approach. "
    "J Mol Evol 17:368-376.";
constexpr std::string_view kHasegawa =
    "Hasegawa M, Kishino H, Yano T (1985). Dating of the human-ape splitting by a molecular clock "
    "of mitochondrial DNA. J Mol Evol 22:160-174.";
constexpr std::string_view kTamuraNei =
    "Tamura K, Nei M (1993). Estimation of the number of nucleotide substitutions in the control "
    "region of mitochondrial DNA in humans and chimpanzees. Mol Biol Evol 10:512-526.";
constexpr std::string_view kZharkikh =
    "Zharkikh A (1994). Estimation of evolutionary distances between nucleotide sequences. J Mol "
    "Evol 39:315-329.";
constexpr std::string_view kTavare =
    "Tavare S (1986). Some probabilistic and statistical problems in the analysis of DNA "
    "sequences. Lect Math Life Sci 17:57-86.";
constexpr std::string_view kLewis =
    "Lewis PO (2001). A likelihood approach to estimating phylogeny from discrete morphological "
    "character data. Syst Biol 50:913-925.";

constexpr Family Dna(std::string_view name, std::string_view aliases, std::string_view classes,
                     bool free_frequencies, std::string_view citation = "") {
  return {name, aliases, DataType::kDna, 4, classes, free_frequencies, citation};
}

constexpr Family Protein(std::string_view name, const ProteinMatrix* matrix,
                         std::string_view citation) {
  return {name, "", DataType::kProtein, 20, "", false, citation, matrix};
}

constexpr std::array kFamilies = {
    Family{"JC2", "", DataType::kMorphology, 2, "", false, ""},
    Family{"GTR2", "", DataType::kMorphology, 2, "", true, ""},
    Family{"MK", "", DataType::kMorphology, 0, "", false, kLewis},
    Family{"Q", "", std::nullopt, 0, "", false, ""},
    Dna("JC", "JC69", "", false, kJukesCantor),
    Dna("F81", "", "", true, kFelsenstein),
    Dna("K80", "K2P", "010010", false, kKimura80),
    Dna("HKY", "HKY85", "010010", true, kHasegawa),
    Dna("TNe", "TNef TrNe TrNef", "010020", false, kTamuraNei),
    Dna("TN", "TN93 TrN", "010020", true, kTamuraNei),
    Dna("K81", "K3P TPM1", "012210", false, kKimura81),
    Dna("K81u", "K3Pu K81uf TPM1u TPM1uf", "012210", true, kKimura81),
    Dna("TPM2u", "TPM2 TPM2uf", "121020", true),
    Dna("TPM3u", "TPM3 TPM3uf", "120120", true),
    Dna("TIMe", "TIMef TIM1e TIM1ef", "012230", false),
    Dna("TIM", "TIM1", "012230", true),
    Dna("TIM2e", "TIM2ef", "121030", false),
    Dna("TIM2", "", "121030", true),
    Dna("TIM3e", "TIM3ef", "120130", false),
    Dna("TIM3", "", "120130", true),
    Dna("TVMe", "TVMef", "123420", false),
    Dna("TVM", "", "123420", true),
    Dna("SYM", "", "123450", false, kZharkikh),
    Dna("GTR", "REV", "123450", true, kTavare),
    Protein("POISSON", nullptr, ""),
    Protein("LG", &kLg,
            "Le SQ, Gascuel O (2008). An improved general amino acid replacement matrix. Mol Biol "
            "Evol 25:1307-1320."),
    Protein("WAG", &kWag,
            "Whelan S, Goldman N (2001). A general empirical model of protein evolution derived "
            "from multiple protein families using a maximum-likelihood approach. Mol Biol Evol "
            "18:691-699."),
    Protein("JTT", &kJtt,
            "Jones DT, Taylor WR, Thornton JM (1992). The rapid generation of mutation data "
            "matrices from protein sequences. Comput Appl Biosci 8:275-282."),
    Protein("Dayhoff", &kDayhoff,
            "Dayhoff MO, Schwartz RM, Orcutt BC (1978). A model of evolutionary change in "
            "proteins. Atlas of Protein Sequence and Structure 5(3):345-352."),
    Protein("mtREV", &kMtRev,
            "Adachi J, Hasegawa M (1996). Model of amino acid substitution in proteins encoded by "
            "mitochondrial DNA. J Mol Evol 42:459-468."),
    Protein("cpREV", &kCpRev,
            "Adachi J, Waddell PJ, Martin W, Hasegawa M (2000). Plastid genome phylogeny and a "
            "model of amino acid substitution for proteins encoded by chloroplast DNA. J Mol Evol "
            "50:348-358."),
    Protein("mtMAM", &kMtMam,
            "Yang Z, Nielsen R, Hasegawa M (1998). Models of amino acid substitution and "
            "applications to mitochondrial protein evolution. Mol Biol Evol 15:1600-1611."),
    Protein("mtZOA", &kMtZoa,
            "Rota-Stabelli O, Yang Z, Telford MJ (2009). MtZoa: a general mitochondrial amino acid "
            "substitutions model for animal evolutionary studies. Mol Phylogenet Evol 52:268-272."),
};

}  // namespace

int Family::num_rates() const { return classes.empty() ? 0 : std::ranges::max(classes) - '0'; }

std::span<const Family> Families() { return kFamilies; }

const Family* FindFamily(std::string_view name) {
  for (const Family& family : kFamilies) {
    if (absl::EqualsIgnoreCase(ToAbsl(name), ToAbsl(family.name))) return &family;
    for (const absl::string_view alias :
         absl::StrSplit(ToAbsl(family.aliases), ' ', absl::SkipEmpty())) {
      if (absl::EqualsIgnoreCase(ToAbsl(name), alias)) return &family;
    }
  }
  return nullptr;
}

}  // namespace coppice
