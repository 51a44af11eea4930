# A data set is a name, sequences, a model and perhaps a reference. Its taxa are renamed t1, t2 and
# so on, and both programs get the same bare matrix.

read_sequences <- function(path) {
  lines <- readLines(path, warn = FALSE)
  if (startsWith(lines[1], ">")) {
    is_name <- startsWith(lines, ">")
    rows <- tapply(trimws(lines[!is_name]), cumsum(is_name)[!is_name], paste, collapse = "")
    return(stats::setNames(toupper(as.vector(rows)), trimws(substring(lines[is_name], 2))))
  }
  rows <- ape::read.nexus.data(path)
  vapply(rows, function(row) {
    row <- ifelse(row == ".", rows[[1]], row)
    toupper(paste(ifelse(nchar(row) > 1, "?", row), collapse = ""))
  }, "")
}

new_set <- function(name, sequences, model, reference = NULL) {
  taxa <- paste0("t", seq_along(sequences))
  fasta <- tempfile(fileext = ".fasta")
  writeLines(paste0(">", taxa, "\n", sequences), fasta)
  list(
    name = name, taxa = taxa, sequences = unname(sequences), fasta = fasta, model = model,
    reference = if (!is.null(reference)) read_reference(reference, names(sequences))
  )
}

read_set <- function(path, model = NULL) {
  stem <- tools::file_path_sans_ext(path)
  has_folder <- basename(stem) == "alignment"
  name <- basename(if (has_folder) dirname(path) else stem)
  reference <- if (has_folder) {
    file.path(dirname(path), "splits.tsv")
  } else {
    paste0(stem, ".splits.tsv")
  }
  sequences <- read_sequences(path)
  cell <- regmatches(name, regexec("^(kingman|uniform)-.*mu([0-9.]*[0-9])", name))[[1]]
  model <- if (length(cell) > 0) {
    cell_model(cell[2], as.numeric(cell[3]))
  } else if (any(grepl("[EFILPQ]", sequences))) {
    named_model("protein")
  } else {
    named_model(model %or% if (has_folder) "jc" else "gtr")
  }
  new_set(name, sequences, model, if (file.exists(reference)) reference)
}

find_sets <- function(paths, model = NULL, only = NULL) {
  files <- as.character(unlist(lapply(paths, function(path) {
    if (!dir.exists(path)) {
      return(path)
    }
    list.files(path, "\\.(fasta|fa|nex)$", recursive = TRUE, full.names = TRUE)
  })))
  lapply(grep(only %or% "", files, value = TRUE), read_set, model)
}

simulate_sequences <- function(taxa, sites, seed, words) {
  folder <- new_folder()
  on.exit(unlink(folder, recursive = TRUE))
  run_coppice(
    c("simulate", "--taxa", taxa, "--sites", sites, "--seed", seed, "--out", "data", words), folder
  )
  read_sequences(file.path(folder, "data/alignment.fasta"))
}

simulate_cell <- function(prior, taxa, sites, rate, seed) {
  model <- cell_model(prior, rate)
  name <- sprintf("%s-n%d-k%d-mu%s-s%d", prior, taxa, sites, rate, seed)
  new_set(name, simulate_sequences(taxa, sites, seed, model$coppice), model)
}

coppice_shares <- function(set, ess, seed, more = NULL) {
  sample_with_coppice(c(set$fasta, set$model$coppice, "--ess", ess, more), seed, function(folder) {
    list(shares = split_shares(Sys.glob(file.path(folder, "run*.trees")), set$taxa))
  })
}

# A topology that is certain has no error to measure, so this takes the first data set that leaves
# a doubt.
uncertain_cell <- function(prior, sites, seed) {
  for (attempt in 1:50) {
    set <- simulate_cell(prior, 16, sites, 0.05, 100 * seed + attempt)
    shares <- coppice_shares(set, 625, 1)$shares
    if (sum(shares * (1 - shares)) > 0.2) break
  }
  set
}

simulate_sets <- function(kinds, seed, taxa = NULL) {
  gtr <- "GTR{1.5,4,0.8,1.2,5}+F{0.3,0.2,0.2,0.3}+G4{0.6}"
  evolve <- function(usual_taxa, sites, model, rate = 1) {
    simulate_sequences(taxa %or% usual_taxa, sites, seed, c(
      "--model", model, "--param", "branch=exp(20)", "--param", paste0("rate=", rate)
    ))
  }
  # One seed gives one tree, on which the three positions evolve differently.
  codons <- function() {
    parts <- Map(
      evolve, 50, 400, c(gtr, "HKY{2}+F{.2,.3,.2,.3}+G4{0.3}", "K80{8}+G4{2}"), c(1, 0.3, 3)
    )
    vapply(seq_along(parts[[1]]), function(taxon) {
      paste(do.call(rbind, strsplit(vapply(parts, `[`, "", taxon), "")), collapse = "")
    }, "")
  }
  make <- function(kind) {
    if (kind == "cells") {
      grid <- expand.grid(
        sites = 10^(2:5), prior = c("kingman", "uniform"), stringsAsFactors = FALSE
      )
      return(unname(Map(uncertain_cell, grid$prior, grid$sites, seed)))
    }
    sequences <- switch(kind,
      gtr = evolve(150, 800, gtr),
      protein = evolve(40, 300, "LG+G4{0.8}"),
      partitioned = codons(),
      refuse("Cannot simulate ", kind, ". Choose from cells, gtr, protein and partitioned.")
    )
    list(
      new_set(sprintf("%s-n%d-s%d", kind, length(sequences), seed), sequences, named_model(kind))
    )
  }
  do.call(c, lapply(strsplit(kinds, ",")[[1]], make))
}
