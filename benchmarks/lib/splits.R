# Split probabilities from any program's tree files, by code that shares nothing with coppice.
#
# Each taxon has a random whole weight, and the weights sum to zero. The two sides of a split then
# have sums that differ only in sign, and the size of that sum is the split's key.
taxon_weights <- function(count) {
  set.seed(1)
  weights <- as.numeric(sample.int(2^42, count - 1))
  c(-sum(weights), weights)
}

key_text <- function(sums) sprintf("%.0f", abs(sums))

# A file has a tree on each line, and taxon names without spaces or punctuation.
read_topologies <- function(path, taxa, burnin) {
  lines <- gsub("\\[[^]]*\\]|:[-+.0-9eE]+", "", readLines(path), perl = TRUE)
  is_tree <- grepl("(", lines, fixed = TRUE)
  head <- paste(lines[!is_tree], collapse = " ")
  labels <- taxa
  if (grepl("(?i)translate", head, perl = TRUE)) {
    table <- sub("(?i).*translate\\s+([^;]*);.*", "\\1", head, perl = TRUE)
    pairs <- matrix(strsplit(table, "[,[:space:]]+")[[1]], nrow = 2)
    labels <- pairs[1, match(taxa, pairs[2, ])]
  }
  trees <- sub("^[^(]*", "", lines[is_tree], perl = TRUE)
  list(trees = trees[seq_along(trees) > floor(burnin * length(trees))], labels = labels)
}

# A row for each split of each tree, with the number of times that the tree occurs.
count_splits <- function(trees, labels) {
  distinct <- unique(trees)
  times <- tabulate(match(trees, distinct))
  spaced <- gsub("(", "(,", gsub(")", ",)", distinct, fixed = TRUE), fixed = TRUE)
  tokens <- unlist(strsplit(sub(";.*", "", spaced), ",", fixed = TRUE))
  tip <- match(tokens, labels)
  opens <- which(tokens == "(")
  closes <- which(tokens == ")")
  tips_so_far <- cumsum(!is.na(tip))
  stopifnot(
    length(opens) + length(closes) + length(distinct) * length(labels) == length(tokens),
    tips_so_far[length(tokens)] == length(distinct) * length(labels)
  )
  # At any one depth, brackets open and close by turns.
  depth <- cumsum((tokens == "(") - (tokens == ")"))
  opens <- opens[order(depth[opens])]
  closes <- closes[order(depth[closes])]
  sums <- cumsum(ifelse(is.na(tip), 0, taxon_weights(length(labels))[tip]))
  size <- tips_so_far[closes] - tips_so_far[opens]
  tree <- tips_so_far[opens] %/% length(labels) + 1
  key <- abs(sums[closes] - sums[opens])
  # The two edges at a root are one split.
  once <- !duplicated(match(key, key) * (length(distinct) + 1) + tree)
  kept <- once & size > 1 & size < length(labels) - 1
  data.frame(key = key[kept], times = times[tree[kept]])
}

# The probabilities of the unrooted splits in the pooled files, named by their keys.
split_shares <- function(paths, taxa, burnin = 0) {
  files <- lapply(paths, read_topologies, taxa, burnin)
  counts <- do.call(rbind, lapply(files, function(file) count_splits(file$trees, file$labels)))
  keys <- unique(counts$key)
  totals <- as.vector(rowsum(counts$times, match(counts$key, keys)))
  stats::setNames(totals / sum(lengths(lapply(files, `[[`, "trees"))), key_text(keys))
}

# A table with a line "# taxa" and columns `split`, such as "..**.", and `probability`.
read_reference <- function(path, taxa) {
  listed <- strsplit(grep("^# taxa", readLines(path), value = TRUE), "\t")[[1]][-1]
  stopifnot(setequal(listed, taxa))
  weights <- taxon_weights(length(taxa))[match(listed, taxa)]
  table <- utils::read.delim(path, comment.char = "#")
  sums <- vapply(strsplit(table$split, ""), function(marks) sum(weights[marks == "*"]), 0)
  stats::setNames(table$probability, key_text(sums))
}

# A column for each vector of shares, and a row for each of `keys`.
share_matrix <- function(shares, keys) {
  values <- vapply(shares, function(x) unname(x[match(keys, names(x))]), numeric(length(keys)))
  matrix(ifelse(is.na(values), 0, values), nrow = length(keys))
}

# The number of independent draws that would give the runs' squared error, as a function of which
# runs are taken. Without a reference, the error is the variance between the runs.
effective_draws <- function(shares, truth, has_reference) {
  spread <- sum(truth * (1 - truth))
  if (has_reference) {
    squares <- colSums((shares - truth)^2)
    return(function(runs) spread / mean(squares[runs]))
  }
  # A variance is half the mean squared distance between different runs.
  halves <- as.matrix(stats::dist(t(shares)))^2 / 2
  function(runs) spread / mean(halves[runs, runs][outer(runs, runs, "!=")])
}

# Two programs agree unless a split differs both by 0.05 and by more than chance allows.
programs_agree <- function(a, b) {
  gap <- abs(rowMeans(a) - rowMeans(b))
  error <- sqrt(apply(a, 1, stats::var) / ncol(a) + apply(b, 1, stats::var) / ncol(b))
  uncertain <- max(1, sum(abs(rowMeans(cbind(a, b)) - 0.5) < 0.475))
  limit <- stats::qt(0.005 / uncertain, ncol(a) + ncol(b) - 2, lower.tail = FALSE)
  !any(gap > 0.05 & gap > limit * error)
}
