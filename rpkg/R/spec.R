# Arguments, as the values that the C++ code reads. Defaults and checks of meaning are the core's.

#' A model from a rate matrix
#'
#' Any function that takes a `model` also takes a rate matrix. `rate_model()` adds a distribution
#' at the root to one.
#'
#' @param q A square matrix of rates, with rows in the alphabet's order that each sum to zero. It is
#'   not normalised, and need not be reversible.
#' @param root The probability of each state at the root. By default, the stationary distribution.
#' @return A value for a `model` argument.
#' @examples
#' cycle <- rbind(c(-1, 1, 0), c(0, -2, 2), c(0.5, 0, -0.5))
#' model <- rate_model(cycle, root = c(0.6, 0.3, 0.1))
#' tree <- simulate_tree(5, prior = "kingman", seed = 1)
#' tree_loglik(tree, simulate_sites(tree, 100, model, seed = 1), model)
#' @export
rate_model <- function(q, root = NULL) {
  if (!is.matrix(q) || !is.numeric(q) || nrow(q) != ncol(q)) {
    abort_input("A `model` given as a matrix `q` must be square and numeric.")
  }
  storage.mode(q) <- "double"
  structure(list(q = q, root = root), class = "coppice_rate_model")
}

# `arguments` is a named list. What has a value in memory is taken out; the rest are options.
as_spec <- function(arguments) {
  check_named(arguments, "...", "prior = \"yule\"")
  options <- Filter(Negate(is.null), arguments)
  spec <- list()
  take <- function(name) {
    on.exit(options[[name]] <<- NULL)
    options[[name]]
  }
  if ("data" %in% names(arguments)) spec$genes <- as_genes(take("data"))

  models <- as_models(take("model"))
  spec$rate_matrices <- models$matrices
  options$model <- models$texts
  options$param <- as_params(take("params"))
  options$calibrate <- as_assignments(take("calibrate"), "calibrate", "list(root = \"exp(0.1)\")")

  trees <- c("start_tree", "fixed_topology", "constraint_tree")
  for (name in trees) {
    if (!is.character(options[[name]])) spec[[name]] <- take(name)
  }
  for (name in c("dates", "ages")) {
    is_source <- is_string(options[[name]]) && is.null(names(options[[name]]))
    if (!is_source) spec[[name]] <- as_tip_times(take(name), name)
  }
  if (is.list(options[["partitions"]])) {
    spec$parts <- check_named(take("partitions"), "partitions", "list(gene1 = 1:300)")
  }
  if (is.list(options[["clade"]])) spec$clades <- take("clade")
  if (is.list(options[["constrain"]])) {
    spec$clades <- c(spec$clades, options[["constrain"]])
    options$constrain <- names(options[["constrain"]])
  }
  check_named(spec$clades, "clade` or `constrain", "list(apes = c(\"Homo\", \"Pan\"))")
  for (name in intersect(c("exclude", "ordered"), names(options))) {
    if (is.numeric(options[[name]])) options[[name]] <- exact_text(options[[name]])
  }
  paths <- c("out", "keep_data", "partitions", "dates", "ages", trees)
  for (name in intersect(paths, names(options))) options[[name]] <- as_path(options[[name]], name)
  c(spec, list(options = options))
}

# So that set.seed() governs a call without a seed.
as_seed <- function(seed) {
  if (is.null(seed)) sample.int(.Machine$integer.max, 1) else seed
}

# The shorter of two texts that reads back as the same number.
exact_text <- function(x) {
  short <- sprintf("%.15g", x)
  ifelse(is.finite(x) & suppressWarnings(as.numeric(short)) != x, sprintf("%.17g", x), short)
}

# list(kappa = 2, alpha = "exp(1)") becomes c("kappa=2", "alpha=exp(1)").
as_assignments <- function(x, name, example) {
  if (length(x) == 0 || (is.character(x) && is.null(names(x)))) {
    return(if (length(x) > 0) x)
  }
  check_named(x, name, example)
  values <- vapply(as.list(x), function(value) {
    value <- comma_separated(value)
    if (!is_string(value)) {
      abort_input("Each element of `", name, "` must be a number or a string, as in ", example, ".")
    }
    value
  }, "")
  paste0(names(x), "=", values)
}

as_params <- function(params) as_assignments(params, "params", "list(kappa = 2)")

as_models <- function(model) {
  is_matrix <- function(x) is.matrix(x) || inherits(x, "coppice_rate_model")
  models <- if (is_matrix(model) || is.function(model)) list(model) else as.list(model)
  matrices <- vapply(models, is_matrix, NA)
  texts <- models[!matrices]
  if (!all(vapply(texts, is_string, NA))) {
    abort_input("`model` must be a string such as \"HKY+G4\", a rate matrix, or one for each part.")
  }
  list(
    matrices = lapply(models[matrices], function(q) if (is.matrix(q)) rate_model(q) else q),
    texts = if (length(texts) > 0) paste0(sub("(.)$", "\\1=", names(texts)), unlist(texts))
  )
}

as_tip_times <- function(x, name) {
  if (is.data.frame(x) && ncol(x) == 2) x <- stats::setNames(x[[2]], as.character(x[[1]]))
  if (length(x) == 0) {
    return(NULL)
  }
  if (!is.atomic(x) && !inherits(x, "POSIXlt")) {
    abort_input("`", name, "` must be a named vector, a data frame of two columns, or a path.")
  }
  check_named(x, name, "c(Tokyo_A = 2014.2, Lima_B = 2016.5)")
  if (anyNA(x)) {
    abort_input("`", name, "` is NA for ", toString(dQuote(names(x)[is.na(x)], FALSE)), ".")
  }
  if (inherits(x, c("Date", "POSIXt"))) x <- stats::setNames(format(x, "%Y-%m-%d"), names(x))
  if (is.factor(x)) x <- stats::setNames(as.character(x), names(x))
  x
}

as_genes <- function(data) {
  # Strings that are not paths are sequences.
  is_strings <- is.character(data) && is.null(dim(data)) && length(data) > 1
  if (is_strings && all(suppressWarnings(file.exists(data)))) data <- as.list(data)
  # ape::read.nexus.data() gives a list with a vector of letters for each taxon.
  is_row <- function(x) is.character(x) && is.null(dim(x)) && length(x) > 1 && is.null(names(x))
  is_genes <- is.list(data) && !is.object(data) && !any(vapply(data, is_row, NA))
  if (!is_genes) {
    return(list(as_gene(data)))
  }
  if (length(data) == 0) abort_input("`data` is an empty list.")
  if (is.null(names(data))) names(data) <- paste0("gene", seq_along(data))
  lapply(check_named(data, "data", "list(coi = x, its = y)"), as_gene)
}

as_gene <- function(data) {
  if (inherits(data, c("DNAbin", "AAbin", "phyDat"))) {
    return(data)
  }
  if (is_string(data)) {
    return(structure(path.expand(data), class = "coppice_path"))
  }
  if (inherits(data, "alignment")) data <- stats::setNames(unlist(data$seq), data$nam)
  if (is.data.frame(data)) data <- as_cells(data)
  if (is.matrix(data) && (is.numeric(data) || is.logical(data))) {
    data[] <- as.character(data + 0)
  } else if (is.character(data) && is.null(dim(data)) && !is.null(names(data))) {
    data <- strsplit(data, "")
  }
  if (!is.matrix(data) && !(is.list(data) && !is.object(data))) {
    abort_input(
      "`data` must be a DNAbin, AAbin or phyDat, a matrix of taxa by sites, a path, ",
      "or a list of those."
    )
  }
  data
}

# Taxa are the rows if those have names. If not they are the columns, as in phangorn.
as_cells <- function(data) {
  data[] <- lapply(data, as.character)
  cells <- as.matrix(data)
  if (identical(rownames(data), as.character(seq_len(nrow(data))))) t(cells) else cells
}

# A plain list of phylo, whether or not a multiPhylo keeps its tip labels apart.
as_tree_list <- function(trees) {
  if (!is.list(trees) || inherits(trees, "phylo")) {
    return(list(trees))
  }
  labels <- attr(trees, "TipLabel")
  lapply(unclass(trees), function(tree) {
    if (!is.null(labels) && is.list(tree)) tree$tip.label <- labels
    tree
  })
}

# Its methods for printing and subsetting a phyDat are phangorn's, if that is installed.
with_phangorn <- function(data) {
  force(data)
  requireNamespace("phangorn", quietly = TRUE)
  data
}

# Adds a phylo, a multiPhylo or a path to a spec.
with_trees <- function(tree, spec) {
  if (is.character(tree)) {
    spec$options$tree <- as_path(tree, "tree")
  } else {
    spec$trees <- as_tree_list(tree)
  }
  spec
}

comma_separated <- function(x) {
  if (is.numeric(x) && length(x) > 0) paste(exact_text(x), collapse = ",") else x
}
