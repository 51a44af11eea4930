#' Read alignments and trees
#'
#' Alignments may be FASTA, PHYLIP, NEXUS or Clustal, and trees Newick or NEXUS, gzipped or not.
#'
#' @param path The path of a file.
#' @inheritParams sample_trees
#' @param burnin The share of the trees to drop from the start, for a sample of MrBayes or BEAST.
#' @return `read_alignment()` returns a `phyDat` of the whole matrix or, if the file mixes types of
#'   data, a list with one for each type. Gaps, and `N` or `X`, become `?`, which is what they mean
#'   to a likelihood. `read_trees()` returns a `multiPhylo`; the trees must share their tips.
#' @examples
#' path <- tempfile()
#' writeLines(c(">a", "ACGT", ">b", "ACGA", ">c", "AC-A"), path)
#' read_alignment(path)
#' writeLines(c("((a:1,b:2):1,c:1);", "((a:1,c:2):1,b:1);"), path)
#' read_trees(path)
#' unlink(path)
#' @export
read_alignment <- function(path, seqtype = NULL, dots = NULL) {
  parts <- core_read_alignment(as_path(path, "path"), list(seqtype = seqtype, dots = dots))
  names(parts) <- make.unique(names(parts), "_")
  with_phangorn(if (length(parts) == 1) parts[[1]] else parts)
}

#' @rdname read_alignment
#' @export
read_trees <- function(path, burnin = 0) {
  check_number(burnin, "burnin", 0, 0.99)
  trees <- core_read_trees(as_path(path, "path"))
  dropped <- floor(burnin * length(trees))
  if (dropped > 0) trees[-seq_len(dropped)] else trees
}

#' What was read, and what is odd about it
#'
#' @inheritParams sample_trees
#' @param ... Arguments of [sample_trees()] that choose and part the data.
#' @return A report to print, whose `text` is a string.
#' @examples
#' data(woodmouse, package = "ape")
#' check_alignment(woodmouse)
#' @export
check_alignment <- function(data, ...) {
  text <- core_check(as_spec(list(data = data, ...)))
  structure(list(text = in_r_words(text)), class = "coppice_text")
}
