#include "core/simulate/site_simulator.h"

#include <algorithm>
#include <utility>

#include "core/base/status.h"
#include "core/simulate/site_source.h"

namespace coppice {
namespace {

constexpr int kMaxCoupledTips = 2'000;  // A dated tree has tips^2 / 2 pieces.
constexpr int kBlocksToFindVariation = 1'000;

}  // namespace

SiteSimulator::SiteSimulator(std::unique_ptr<SiteSource> source, bool variable_only)
    : source_(std::move(source)), variable_only_(variable_only) {}
SiteSimulator::SiteSimulator(SiteSimulator&&) noexcept = default;
SiteSimulator& SiteSimulator::operator=(SiteSimulator&&) noexcept = default;
SiteSimulator::~SiteSimulator() = default;

absl::StatusOr<SiteSimulator> SiteSimulator::Create(const Tree& tree, const Process& process,
                                                    double rate, uint64_t seed) {
  ASSIGN_OR_RETURN(auto source, SiteSource::ByMatrices(tree, process, rate, seed));
  return Start(std::move(source), process.ascertainment);
}

absl::StatusOr<SiteSimulator> SiteSimulator::Coupled(const NestedTrees& trees, int tips,
                                                     const Process& process, double rate,
                                                     uint64_t seed) {
  const int most = std::min(trees.max_tips(), kMaxCoupledTips);
  if (tips < trees.min_tips() || tips > most) {
    return BadInput("Coupled sites are for ", trees.min_tips(), " to ", most, " taxa, not ", tips,
                    ".");
  }
  if (process.ascertainment) {
    return BadInput("Sites cannot be coupled under +ASC, as a site that is constant among some ",
                    "taxa may vary among more. Drop +ASC.");
  }
  ASSIGN_OR_RETURN(auto source, SiteSource::ByMutations(trees.Restricted(tips), trees.Pieces(tips),
                                                        process, rate, seed));
  return Start(std::move(source), false);
}

absl::StatusOr<SiteSimulator> SiteSimulator::Start(std::unique_ptr<SiteSource> source,
                                                   bool variable_only) {
  SiteSimulator simulator(std::move(source), variable_only);
  for (int block = 0; variable_only && simulator.end_ == 0; ++block) {
    if (block == kBlocksToFindVariation) {
      return BadInput("+ASC keeps only variable sites, and this tree gives next to none. Lengthen ",
                      "its branches, raise the rate, or drop +ASC.");
    }
    simulator.NextBlock();
  }
  return simulator;
}

void SiteSimulator::NextBlock() {
  source_->Advance();
  next_ = 0;
  end_ = SiteSource::kBlock;
  if (!variable_only_) return;
  const std::span<SiteSource::Row> rows = source_->tips();
  SiteSource::Row varies{};
  for (const SiteSource::Row& row : rows) {
    for (int site = 0; site < SiteSource::kBlock; ++site) varies[site] |= row[site] ^ rows[0][site];
  }
  for (SiteSource::Row& row : rows) {
    end_ = 0;
    for (int site = 0; site < SiteSource::kBlock; ++site) {
      row[end_] = row[site];
      end_ += varies[site] != 0 ? 1 : 0;
    }
  }
}

void SiteSimulator::Count(int64_t sites, PatternCounter& counter) {
  const std::span<const SiteSource::Row> rows = source_->tips();
  const size_t taxa = rows.size();
  std::vector<uint8_t> columns(taxa * std::clamp<int64_t>(sites, 0, SiteSource::kBlock));
  while (sites > 0) {
    if (next_ == end_) NextBlock();
    const auto count = static_cast<int>(std::min<int64_t>(sites, end_ - next_));
    for (size_t taxon = 0; taxon < taxa; ++taxon) {
      const uint8_t* from = rows[taxon].data() + next_;
      uint8_t* to = columns.data() + taxon;
      for (int site = 0; site < count; ++site) to[site * taxa] = from[site];
    }
    for (int site = 0; site < count; ++site) counter.Add({columns.data() + site * taxa, taxa});
    next_ += count;
    sites -= count;
  }
}

Alignment SiteSimulator::Take(int sites, std::vector<std::string> taxa, const Alphabet& alphabet) {
  const std::span<const SiteSource::Row> rows = source_->tips();
  Alignment alignment;
  alignment.taxa = std::move(taxa);
  alignment.alphabets = {alphabet};
  alignment.site_alphabet.resize(sites);
  for (int state = 0; state < alphabet.num_states(); ++state) {
    alignment.code_sets.push_back(StateSet{1} << state);
  }
  alignment.codes.resize(rows.size() * sites);
  for (int done = 0; done < sites;) {
    if (next_ == end_) NextBlock();
    const int count = std::min(sites - done, end_ - next_);
    for (size_t taxon = 0; taxon < rows.size(); ++taxon) {
      std::copy_n(rows[taxon].data() + next_, count, alignment.codes.data() + taxon * sites + done);
    }
    next_ += count;
    done += count;
  }
  return alignment;
}

}  // namespace coppice
