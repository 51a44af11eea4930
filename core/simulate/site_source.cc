#include "core/simulate/site_source.h"

#include <algorithm>
#include <cmath>

#include "absl/container/inlined_vector.h"
#include "core/base/status.h"
#include "core/math/elementary.h"

namespace coppice {
namespace {

constexpr double kMaxTableBytes = 2e9;
constexpr double kMaxMutationsPerSite = 1e6;

// Walker's alias table. An entry has a threshold in its top 26 bits and an alias in the low 6.
constexpr uint32_t kAliasBits = 63;

void AppendAliasTable(std::span<const double> probabilities, std::vector<uint32_t>& tables) {
  const auto n = static_cast<uint32_t>(probabilities.size());
  absl::InlinedVector<double, 20> mass(n);
  absl::InlinedVector<uint32_t, 20> small, large;
  const size_t first = tables.size();
  for (uint32_t i = 0; i < n; ++i) {
    tables.push_back(i);
    mass[i] = probabilities[i] * n;
    (mass[i] < 1 ? small : large).push_back(i);
  }
  while (!small.empty() && !large.empty()) {
    const uint32_t taker = small.back(), giver = large.back();
    small.pop_back();
    tables[first + taker] = (static_cast<uint32_t>(mass[taker] * 0x1p32) & ~kAliasBits) | giver;
    mass[giver] -= 1 - mass[taker];
    if (mass[giver] < 1) {
      large.pop_back();
      small.push_back(giver);
    }
  }
}

// Without a branch, so that its cost does not depend on how often the state changes.
uint8_t DrawAlias(const uint32_t* table, uint64_t size, uint32_t bits) {
  const uint64_t scaled = bits * size;
  const auto own = static_cast<uint32_t>(scaled >> 32);
  const uint32_t entry = table[own];
  const uint32_t keep =
      0U - static_cast<uint32_t>((static_cast<uint32_t>(scaled) | kAliasBits) < entry);
  return static_cast<uint8_t>((own & keep) | (entry & kAliasBits & ~keep));
}

// row[site] = draw(site, 32 random bits).
template <typename Draw>
void FillRow(SiteSource::Row& row, Random& random, const Draw& draw) {
  Random local = random;  // In registers: a store of a byte could alias the original.
  for (int site = 0; site < SiteSource::kBlock; site += 2) {
    const uint64_t bits = local.Bits();
    row[site] = draw(site, static_cast<uint32_t>(bits));
    row[site + 1] = draw(site + 1, static_cast<uint32_t>(bits >> 32));
  }
  random = local;
}

class MatrixSource final : public SiteSource {
 public:
  MatrixSource(const Tree& tree, const Process& process, double rate, uint64_t seed)
      : SiteSource(tree, process, seed), states_(process.num_states) {
    std::vector<double> matrix(process.q.size());
    tables_.reserve(edges_.size() * category_rates_.size() * matrix.size());
    for (const int edge : edges_) {
      const double distance = rate * tree.length[edge] * (tree.rate.empty() ? 1 : tree.rate[edge]);
      for (const double category_rate : category_rates_) {
        TransitionMatrix(process, distance * category_rate, matrix);
        for (size_t from = 0; from < states_; ++from) {
          AppendAliasTable(std::span(matrix).subspan(from * states_, states_), tables_);
        }
      }
    }
  }

  void Advance() override {
    StartBlock();
    const size_t n = states_;
    std::array<uint32_t, kBlock> offsets{};
    for (int site = 0; site < kBlock; ++site) offsets[site] = categories_[site] * n * n;
    const uint32_t* tables = tables_.data();
    for (const int edge : edges_) {
      const uint8_t* above = rows_[parent_[edge]].data();
      FillRow(rows_[edge], random_, [=, &offsets](int site, uint32_t bits) {
        return DrawAlias(tables + offsets[site] + above[site] * n, n, bits);
      });
      tables += category_rates_.size() * n * n;
    }
  }

 private:
  size_t states_;
  std::vector<uint32_t> tables_;  // By edge, category and state above.
};

// Events come at the fastest rate of any state in any category, and each is a mutation with the
// probability that its site's state and category give. So they do not depend on the states.
class MutationSource final : public SiteSource {
 public:
  MutationSource(const Tree& tree, std::span<const NestedTrees::Piece> pieces,
                 const Process& process, double rate, uint64_t seed)
      : SiteSource(tree, process, seed),
        states_(process.num_states),
        q_(process.q),
        fastest_(Fastest(process)),
        streams_(tree.num_nodes()) {
    for (const NestedTrees::Piece& piece : pieces) {
      const double spacing = 1 / (fastest_ * rate * piece.length);
      Random random(seed, "mutations", {piece.id});
      const double first = spacing * random.Exponential();
      streams_[piece.edge].push_back({random, spacing, first});
    }
  }

  static double Fastest(const Process& process) {
    return -std::ranges::min(process.q) * std::ranges::max(process.category_rates);
  }

  void Advance() override {
    StartBlock();
    for (const int edge : edges_) {
      Row& row = rows_[edge] = rows_[parent_[edge]];
      for (auto& [random, spacing, next] : streams_[edge]) {
        while (next < kBlock) {
          const auto site = static_cast<int>(next);
          Mutate(row[site], category_rates_[categories_[site]], fastest_ * random.Uniform());
          next += spacing * random.Exponential();
        }
        next -= kBlock;
      }
    }
  }

 private:
  // A piece's events at all sites, as one Poisson process along the sites laid end to end.
  struct Stream {
    Random random;
    double spacing, next;
  };

  void Mutate(uint8_t& state, double category_rate, double mark) const {
    for (int to = 0; to < states_; ++to) {
      if (to == state) continue;
      mark -= category_rate * q_[state * states_ + to];
      if (mark >= 0) continue;
      state = static_cast<uint8_t>(to);
      return;
    }
  }

  int states_;
  std::vector<double> q_;
  double fastest_;
  std::vector<std::vector<Stream>> streams_;  // By edge, from the top down.
};

absl::Status CheckDistances(const Tree& tree, double rate) {
  if (!(rate >= 0 && rate < kInfinity)) return BadInput("rate must be 0 or more, not ", rate, ".");
  for (int node = 0; node < tree.num_nodes(); ++node) {
    if (node == tree.root) continue;
    if (std::isnan(tree.length[node])) {
      return BadInput("The tree has a branch without a length. Sites need a length on every one.");
    }
    const double length = tree.length[node] * (tree.rate.empty() ? 1 : tree.rate[node]);
    if (!(length >= 0 && length * rate < 1e300)) {
      return BadInput("The tree has a branch of length ", length,
                      ". Each must be finite, and 0 or more.");
    }
  }
  return absl::OkStatus();
}

}  // namespace

SiteSource::SiteSource(const Tree& tree, const Process& process, uint64_t seed)
    : edges_(tree.Preorder()),
      parent_(tree.parent),
      category_rates_(process.category_rates),
      rows_(tree.num_nodes()),
      random_(seed, "sites"),
      num_tips_(tree.num_tips),
      root_(tree.root) {
  edges_.erase(edges_.begin());
  const size_t count = category_rates_.size();
  std::vector<double> shares(count, (1 - process.invariant) / static_cast<double>(count));
  if (process.invariant > 0) {
    shares.push_back(process.invariant);
    category_rates_.push_back(0);
  }
  AppendAliasTable(shares, category_table_);
  AppendAliasTable(process.root, root_table_);
}

void SiteSource::StartBlock() {
  const auto fill = [this](Row& row, std::span<const uint32_t> table) {
    FillRow(row, random_,
            [table](int, uint32_t bits) { return DrawAlias(table.data(), table.size(), bits); });
  };
  if (category_table_.size() > 1) fill(categories_, category_table_);
  fill(rows_[root_], root_table_);
}

absl::StatusOr<std::unique_ptr<SiteSource>> SiteSource::ByMatrices(const Tree& tree,
                                                                   const Process& process,
                                                                   double rate, uint64_t seed) {
  RETURN_IF_ERROR(CheckDistances(tree, rate));
  const size_t entries = tree.parent.size() * process.q.size() * process.category_rates.size();
  if (4 * static_cast<double>(entries) > kMaxTableBytes) {
    return BadInput("Simulating ", tree.num_tips, " taxa under this model would take over 2 GB. ",
                    "Use fewer taxa, states or rate categories.");
  }
  return std::make_unique<MatrixSource>(tree, process, rate, seed);
}

absl::StatusOr<std::unique_ptr<SiteSource>> SiteSource::ByMutations(
    const Tree& tree, std::span<const NestedTrees::Piece> pieces, const Process& process,
    double rate, uint64_t seed) {
  RETURN_IF_ERROR(CheckDistances(tree, rate));
  if (MutationSource::Fastest(process) * rate * tree.TotalLength() > kMaxMutationsPerSite) {
    return BadInput("Coupled sites would need over a million mutations each. Lower the rate.");
  }
  return std::make_unique<MutationSource>(tree, pieces, process, rate, seed);
}

}  // namespace coppice
