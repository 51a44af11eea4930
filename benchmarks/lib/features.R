# The work that //benchmarks:features times. Each group makes its inputs in the current folder, and
# calls bench(feature, cli = WORDS, r = CALL, PEER = CALL or program(...), ...).

# The mean CPU seconds of a call, repeated until the clock can resolve it.
time_call <- function(call, frame) {
  cpu <- function() sum(proc.time()[1:2])
  gc()
  start <- cpu()
  calls <- 0
  while (calls == 0 || cpu() - start < 0.2) {
    value <- suppressMessages(suppressWarnings(eval(call, frame)))
    calls <- calls + 1
    if (inherits(value, "timed_program")) {
      return(value$cpu)
    }
  }
  (cpu() - start) / calls
}

program <- function(name, ...) {
  run <- if (nzchar(Sys.which(name))) {
    run_timed(name, c(...), ".", env = "JAVA_TOOL_OPTIONS='-Duser.home=. -Djava.awt.headless=true'")
  }
  structure(list(cpu = run$cpu %or% NA), class = "timed_program")
}

# A row for each peer. Peers in R are set against our R, and programs against our command line.
time_feature <- function(feature, size, cli = NULL, r = NULL, ...) {
  frame <- parent.frame(2)
  calls <- eval(substitute(alist(...), parent.frame()))
  peers <- calls[!names(calls) %in% c("cli", "r")]
  # `evidence` has no result when its time is up, in either front.
  allowed <- if (identical(cli[1], "evidence")) c(0, 1, 3) else c(0, 3)
  run <- if (!is.null(cli)) run_timed(built("core/cli/coppice"), cli, ".", allowed)
  in_r <- if (is.null(calls[["r"]])) NA else time_call(calls[["r"]], frame)
  seconds <- if (length(peers) > 0) vapply(peers, time_call, 0, frame) else c(none = NA)
  is_program <- vapply(peers, function(call) identical(call[[1]], quote(program)), TRUE)
  ours <- if (length(peers) > 0) ifelse(is_program | is.na(in_r), run$cpu %or% NA, in_r) else NA
  message(feature, ", ", size, ": ", signif(run$cpu %or% NA, 3), " s; in R ", signif(in_r, 3), " s")
  data.frame(
    feature, size,
    cli = run$cpu %or% NA, megabytes = run$megabytes %or% NA, R = in_r, peer = names(seconds),
    peer_seconds = unname(seconds), ratio = unname(seconds / ours),
    note = if (isTRUE(run$status > 0)) "not converged" else ""
  )
}

alignment_features <- function(size, bench) {
  model <- "GTR{1.5,4,0.8,1.2,5}+F{0.3,0.2,0.2,0.3}"
  rates <- c(1.5, 4, 0.8, 1.2, 5, 1)
  frequencies <- c(0.3, 0.2, 0.2, 0.3)
  tree <- coppice::simulate_tree(size$taxa, params = list(branch = "exp(20)"), seed = size$seed)
  data <- coppice::simulate_sites(tree, size$sites, model = model, seed = size$seed)
  ape::write.tree(tree, "tree.nwk")
  for (format in c("fasta", "phylip", "nexus")) {
    file <- paste0("sites.", format)
    phangorn::write.phyDat(data, file, format = format)
    bench(paste("read", format),
      cli = c("check", file), r = coppice::read_alignment(file),
      phangorn = phangorn::read.phyDat(file, format = format)
    )
  }
  bench("simulate sites",
    cli = c("simulate", "--tree", "tree.nwk", "--sites", size$sites, "--model", model, "--force"),
    r = coppice::simulate_sites(tree, size$sites, model = model),
    phangorn = phangorn::simSeq(tree, size$sites, Q = rates, bf = frequencies)
  )
  bench("simulate a tree",
    r = coppice::simulate_tree(size$taxa, prior = "kingman"), ape = ape::rcoal(size$taxa)
  )
  gamma <- paste0(model, "+G4{0.6}")
  bench("likelihood",
    cli = c("loglik", "sites.fasta", "--tree", "tree.nwk", "--model", gamma, "-T", 1),
    r = coppice::tree_loglik(tree, data, model = gamma, threads = 1),
    phangorn = phangorn::pml(tree, data, Q = rates, bf = frequencies, k = 4, shape = 0.6),
    `IQ-TREE` = program(
      "iqtree2", "-s", "sites.fasta", "-te", "tree.nwk", "-m", gamma, "-blfix", "-T", 1, "-redo"
    )
  )
}

# A real posterior with a few hundred trees, repeated up to the size that is wanted.
tree_features <- function(size, bench) {
  tree <- coppice::simulate_tree(size$tree_taxa, prior = "kingman", seed = size$seed)
  data <- coppice::simulate_sites(tree, 500, params = list(rate = 0.3), seed = size$seed)
  fit <- suppressWarnings(coppice::sample_trees(data,
    model = "JC", prior = "kingman", params = list(rate = 0.3), seed = size$seed,
    max_seconds = size$max_seconds
  ))
  coppice::write_run(fit, "fit")
  lines <- readLines("fit/run1.trees")
  is_tree <- startsWith(lines, "tree ")
  body <- paste0(
    "tree STATE_", seq_len(size$trees), sub("^tree \\S+", "", rep_len(lines[is_tree], size$trees))
  )
  writeLines(c(lines[seq_len(which(is_tree)[1] - 1)], body, "end;"), "sample.trees")
  # MrBayes wants a matrix, and reads a trees block alone.
  writeLines(
    c(
      "#NEXUS", "[ID: 1]", lines[grep("^begin trees", lines):(which(is_tree)[1] - 1)], body, "end;"
    ), "sumt.t"
  )
  writeLines(c(
    "#NEXUS",
    sprintf("begin data; dimensions ntax=%d nchar=1; format datatype=dna; matrix", size$tree_taxa),
    paste(names(data), "A"), "; end;",
    "begin mrbayes; set autoclose=yes nowarnings=yes;",
    "sumt filename=sumt nruns=1 relburnin=no burnin=0; quit; end;"
  ), "sumt.nex")

  bench(
    "read trees", r = coppice::read_trees("sample.trees"), ape = ape::read.nexus("sample.trees")
  )
  bench("consensus of a file",
    cli = c("summarize", "sample.trees"),
    ape = ape::consensus(ape::read.nexus("sample.trees"), p = 0.5, rooted = TRUE),
    MrBayes = program("mb", "sumt.nex")
  )
  bench("MCC tree of a file",
    cli = c("summarize", "sample.trees", "--tree", "mcc", "--format", "nexus"),
    phangorn = phangorn::maxCladeCred(ape::read.nexus("sample.trees")),
    TreeAnnotator = program(
      "treeannotator2", "-burnin", 0, "-heights", "mean", "sample.trees", "mcc.tre"
    )
  )
  draws <- coppice::tree_draws(fit)
  bench(
    "trees of a fit", r = coppice::tree_draws(fit),
    ape = lapply(Sys.glob("fit/*.trees"), ape::read.nexus)
  )
  bench("consensus of a fit",
    cli = c("summarize", "fit"), r = coppice::consensus_tree(fit),
    ape = ape::consensus(draws, p = 0.5, rooted = TRUE)
  )
  bench("MCC tree of a fit", r = coppice::mcc_tree(fit), phangorn = phangorn::maxCladeCred(draws))
  bench("clade probabilities", r = coppice::split_probs(fit), ape = ape::prop.part(draws))
  bench("topology probabilities", r = coppice::topology_probs(fit))
  bench("node table", r = coppice::node_table(fit, tree))
  bench("parameter table",
    r = coppice::parameter_table(fit),
    posterior = posterior::summarise_draws(posterior::as_draws_df(fit))
  )
  bench("write a run", r = coppice::write_run(fit, "copy", force = TRUE))
  bench("read a run", cli = c("resume", "fit"), r = coppice::read_run("fit"))
  for (type in c("trace", "splits", "tree", "treespace")) {
    bench(paste("plot", type), r = ggplot2::ggplot_build(ggplot2::autoplot(fit, type)))
  }
}

sampling_features <- function(size, bench) {
  ages <- seq(0, 1, length.out = size$run_taxa)
  tree <- coppice::simulate_tree(
    size$run_taxa, prior = "kingman", tip_ages = ages, seed = size$seed
  )
  write_sites <- function(file, model, sites = size$run_sites) {
    data <- coppice::simulate_sites(tree, sites, model, list(rate = 0.15), seed = size$seed)
    rows <- apply(toupper(as.character(data)), 1, paste, collapse = "")
    writeLines(paste0(">", names(rows), "\n", rows), file)
  }
  write_sites("dna.fasta", "HKY{4}+F{.3,.2,.2,.3}+G4{0.6}")
  write_sites("protein.fasta", "LG+G4{0.8}", size$run_sites %/% 5)
  write_sites("morphology.fasta", "MK{3}", size$run_sites %/% 5)
  writeLines(paste(tree$tip.label, 2020 - ages, sep = "\t"), "dates.tsv")
  ape::write.tree(ape::unroot(tree), "fixed.nwk")
  dated <- list("dna.fasta", model = "HKY+G4", dates = "dates.tsv")
  runs <- list(
    "JC" = list("dna.fasta", model = "JC"),
    "GTR+G4" = list("dna.fasta"),
    "GTR+I+G4" = list("dna.fasta", model = "GTR+I+G4"),
    "codon partitions" = list("dna.fasta", partitions = "codon"),
    "protein" = list("protein.fasta"),
    "morphology" = list("morphology.fasta"),
    "fixed topology" = list("dna.fasta", fixed_topology = "fixed.nwk"),
    "polytomy" = list("dna.fasta", model = "HKY", prior = "polytomy"),
    "rooted-uniform" = list("dna.fasta", model = "HKY", prior = "rooted-uniform"),
    "birth-death" = list("dna.fasta", model = "HKY", prior = "birth-death"),
    "tip dates" = dated,
    "lognormal clock" = c(dated, clock = "lognormal"),
    "growth" = c(dated, prior = "growth"),
    "skyline" = c(dated, prior = "skyline")
  )
  shared <- list(seed = size$seed, threads = 1, max_seconds = size$max_seconds)
  as_words <- function(arguments) {
    c(
      arguments[[1]],
      rbind(paste0("--", chartr("_", "-", names(arguments)[-1])), unlist(arguments[-1]))
    )
  }
  for (name in names(runs)) {
    arguments <- c(runs[[name]], shared)
    bench(paste("run:", name),
      cli = c("run", as_words(arguments), "--force"), r = do.call(coppice::sample_trees, arguments)
    )
  }
  for (model in c("JC", "HKY+G4")) {
    arguments <- c(list("dna.fasta", model = model, error = 0.05), shared)
    bench(paste("evidence:", model),
      cli = c("evidence", as_words(arguments)),
      r = try(do.call(coppice::log_evidence, arguments), silent = TRUE)
    )
  }
}

planning_features <- function(size, bench) {
  trees <- lapply(size$seed + 0:1, function(seed) {
    coppice::simulate_tree(size$run_taxa, params = list(branch = "exp(10)"), seed = seed)
  })
  ape::write.tree(trees[[1]], "planned.nwk")
  bench("study",
    cli = c(
      "study", "--prior", "uniform", "--taxa", size$run_taxa, "--sites", "100,1000", "--rates", 0.1,
      "--replicates", 5, "--seed", size$seed, "-T", 1, "--out", "study.csv", "--force"
    ),
    r = coppice::support_study(
      "uniform", size$run_taxa, c(100, 1000), 0.1, 5, size$seed, threads = 1
    )
  )
  bench("sites needed",
    cli = c(
      "sites-needed", "--tree", "planned.nwk", "--model", "JC", "--replicates", 10, "--seed",
      size$seed, "-T", 1, "--max-sites", 5000
    ),
    r = coppice::sites_needed(
      trees[[1]], "JC", replicates = 10, max_sites = 5000, seed = size$seed, threads = 1
    )
  )
  bench("Hellinger distance", r = coppice::hellinger(trees[[1]], trees[[2]], "JC"))
  bench("KL divergence", r = coppice::kl_divergence(trees[[1]], trees[[2]], "JC"))
}
