# Writes the data sets in data/, thesis.json (single methods) and thesis-cases.json (whole analyses).
#
#   cd tests/reference && Rscript thesis.R
#
# Needs psych, GPArotation, FactoMineR, jsonlite and PSPP. PYTHON names a Python with scikit-learn, and MISSMDA_RSCRIPT
# an Rscript with missMDA, where the usual ones lack them.
#
# A case's table holds the first rows and first columns of the table of that key. Its tolerance is relative to the
# table's largest entry, or absolute where that is under 1.
suppressMessages({library(psych); library(GPArotation); library(FactoMineR); library(jsonlite)})
K <- 3
FIRST_ROWS <- 1:4
ROTATIONS <- c("varimax", "quartimax", "promax", "oblimin")
quietly <- function(x) suppressWarnings(suppressMessages(x))

# Data ----------------------------------------------------------------------------------------------------------------
set.seed(20)
latent <- function(n, p) {
  factors <- matrix(rnorm(n * K), n) %*% chol(0.7 * diag(K) + 0.3)
  weights <- matrix(rnorm(p * K, sd = 0.12), K)
  weights[cbind(rep_len(1:K, p), 1:p)] <- runif(p, 0.6, 1) * rep_len(c(1, 1, 1, 1, -1), p)
  x <- scale(factors %*% weights + matrix(rnorm(n * p, sd = 0.55), n))
  colnames(x) <- paste0("x", 1:p)
  x
}
measured <- function(x, scales) round(t(t(x) * scales + 10 * seq_len(ncol(x))), 3)
holed <- function(x, share) replace(x, sample(length(x), share * length(x)), NA)
answered <- function(x, cuts) `colnames<-`(sapply(seq_along(cuts), \(j) findInterval(x[, j], cuts[[j]]) + 1), colnames(x))
save <- function(x, name) write.csv(x, file.path("data", name), row.names = FALSE, quote = FALSE, na = "")
load <- function(name) read.csv(file.path("data", name), stringsAsFactors = TRUE)
active <- function(name) { x <- load(name); as.matrix(x[startsWith(names(x), "x")]) }

x <- latent(60, 9)
save(data.frame(measured(x, c(1, 12, 3, 0.2, 30, 5, 8, 0.7, 20)), age = round(40 + 8 * x[, 1] + rnorm(60, sd = 6)),
                site = c("east", "north", "west")[findInterval(x[, 2] + rnorm(60), c(-0.6, 0.5)) + 1]), "plain.csv")
save(measured(latent(12, 18), runif(18, 1, 4)), "wide.csv")
save(holed(measured(latent(80, 9), runif(9, 1, 5)), 0.06), "gaps.csv")
save(holed(measured(latent(12, 18), runif(18, 1, 4)), 0.05), "wide-gaps.csv")
save(answered(latent(200, 9), lapply(runif(9, -0.6, 0.6), \(shift) c(-1.2, -0.4, 0.4, 1.2) + shift)), "ordinal.csv")
save(holed(answered(latent(200, 9), lapply(c(2, 3, 4, 5, 6, 3, 5, 4, 2), \(m) qnorm(1:(m - 1) / m) - 0.3)), 0.04),
     "uneven.csv")
imputed <- fromJSON(system2(Sys.getenv("MISSMDA_RSCRIPT", "Rscript"), "thesis-impute.R", stdout = TRUE,
                            env = "env -u R_HOME -u LD_LIBRARY_PATH -u R_LIBS_SITE -u R_LIBS_USER"))

# Signs and rotations -------------------------------------------------------------------------------------------------
signs <- function(m, convention = "default") {
  if (convention == "sklearn") apply(m, 2, \(v) sign(v[which.max(abs(v))])) else sign(colSums(m))
}
times <- function(m, by) sweep(unclass(as.matrix(m)), 2, by, "*")
kept <- function(m) unclass(as.matrix(m))[, 1:K, drop = FALSE]
first <- function(m) as.matrix(m)[FIRST_ROWS, , drop = FALSE]

# stats::promax with its varimax step run to convergence
converged_promax <- function(a) {
  environment(promax) <- list2env(list(varimax = \(x) stats::varimax(x, eps = 1e-14)), parent = asNamespace("stats"))
  promax(a)
}
rotated <- function(a, rotation, convention) {
  size <- sqrt(mean(rowSums(a^2)))
  gradient <- \(f) { fit <- f(a / size, normalize = convention != "psych", eps = 5e-7, maxit = 2e4)
                     stopifnot(fit$convergence); fit$loadings * size }
  unclass(switch(rotation, varimax = stats::varimax(a, eps = 1e-14)$loadings, promax = converged_promax(a)$loadings,
                 quartimax = gradient(GPArotation::quartimax), oblimin = gradient(GPArotation::oblimin)))
}
# The tables of a rotation, sorted by variance and signed, from its pattern and the coordinates that it started from
rotation_tables <- function(pattern, a, z, rotation, convention) {
  phi <- \(pattern) solve(crossprod(qr.solve(a, pattern)))
  pattern <- pattern[, order(-diag(phi(pattern) %*% crossprod(pattern)))]
  pattern <- times(pattern, signs(pattern, convention))
  c(list(`rotated-loadings` = pattern),
    if (rotation %in% c("promax", "oblimin"))
      list(`rotated-structure` = pattern %*% phi(pattern), `component-correlations` = phi(pattern)),
    if (!is.null(z)) list(`standardised-scores` = first(z %*% pattern %*% solve(crossprod(pattern)))))
}
alphas <- function(x, loadings) lapply(1:K, function(component) {
  items <- which(max.col(abs(loadings), "first") == component)
  if (length(items) > 1) quietly(psych::alpha(times(x[, items], sign(loadings[items, component])), warnings = FALSE))
})
raw_alphas <- function(x, loadings) {
  capture.output(fits <- alphas(x, loadings))
  cbind(sapply(fits, \(fit) if (is.null(fit)) NA else fit$total$raw_alpha))
}

# One function a program: the tables, the coordinates and Z -----------------------------------------------------------
spectrum <- function(values) {
  values <- values[values > 1e-9 * values[1]]
  cbind(values, 100 * values / sum(values), 100 * cumsum(values) / sum(values))
}
adequacy <- function(r, n) {
  test <- cortest.bartlett(r, n)
  msa <- KMO(r)
  list(bartlett = cbind(test$chisq, test$df, test$p.value), kmo = cbind(c(msa$MSAi, msa$MSA)))
}
as_file <- function(x) { file <- tempfile(fileext = ".csv"); write.csv(x, file, row.names = FALSE, na = ""); file }

with_prcomp <- function(x, scaled) {
  fit <- prcomp(x, scale. = scaled)
  v <- times(kept(fit$rotation), signs(kept(fit$rotation)))
  z <- scale(x, scale = scaled)
  scores <- times(kept(fit$x), signs(kept(fit$rotation)))
  a <- times(v, fit$sdev[1:K])
  list(source = "R prcomp, psych", a = a, z = z, tables = c(list(
    eigenvalues = spectrum(fit$sdev^2), eigenvectors = v, coordinates = a, loadings = cor(x, scores),
    `variable-cos2` = cor(x, scores)^2, `variable-contributions` = 100 * v^2, scores = first(scores),
    `row-cos2` = first(scores^2 / rowSums(z^2)), `row-contributions` = first(100 * prop.table(scores^2, 2)),
    communalities = cbind(rowSums(cor(x, scores)^2))), if (nrow(x) > ncol(x)) adequacy(cor(x), nrow(x))))
}
with_factominer <- function(x, scaled, ...) {
  fit <- PCA(x, scale.unit = scaled, ncp = K, graph = FALSE, ...)
  signed <- \(m) if (!is.null(m)) times(m, signs(fit$var$coord))
  z <- if (!...length()) times(scale(x, scale = FALSE), 1 / fit$call$ecart.type)
  list(source = "FactoMineR::PCA", a = signed(fit$var$coord), z = z, tables = Filter(length, list(
    eigenvalues = spectrum(fit$eig[, 1]), coordinates = signed(fit$var$coord), loadings = signed(fit$var$cor),
    `variable-cos2` = fit$var$cos2, `variable-contributions` = fit$var$contrib, scores = first(signed(fit$ind$coord)),
    `row-cos2` = first(fit$ind$cos2), `row-contributions` = first(fit$ind$contrib),
    `supplementary-loadings` = signed(fit$quanti.sup$cor), `supplementary-scores` = signed(fit$ind.sup$coord),
    `category-scores` = signed(fit$quali.sup$coord))))
}
with_psych <- function(x, scaled) {
  fit <- quietly(principal(x, K, rotate = "none", cor = if (scaled) "cor" else "cov"))
  list(source = "psych::principal", a = kept(fit$loadings), z = scale(x, scale = scaled), tables = c(
    list(eigenvalues = spectrum(fit$values), coordinates = kept(fit$loadings)),
    # For a singular matrix psych gives other scores, with a warning.
    if (nrow(x) > ncol(x)) list(scores = first(fit$scores)), if (scaled) list(communalities = cbind(fit$communality))))
}
with_sklearn <- function(x, scaled) {
  fit <- fromJSON(system2(Sys.getenv("PYTHON", "python3"), stdout = TRUE,
                          c("thesis_sklearn.py", as_file(x), if (scaled) "correlation" else "covariance")))
  list(source = "scikit-learn", a = times(kept(fit$vectors), sqrt(fit$values[1:K])), z = fit$z, tables = list(
    eigenvalues = spectrum(fit$values), eigenvectors = kept(fit$vectors), scores = first(kept(fit$scores))))
}
# PSPP divides a covariance by n where the convention has n - 1, which is undone here. It saves no scores.
pspp <- function(x, scaled, rotation) {
  words <- c(file = as_file(x), formats = paste0("v", seq_len(ncol(x)), " F20.0", collapse = " "), components = K,
             matrix = if (scaled) "CORRELATION" else "COVARIANCE", rotation = rotation)
  syntax <- readLines("thesis.sps")
  for (word in names(words)) syntax <- gsub(paste0("{", word, "}"), words[[word]], syntax, fixed = TRUE)
  writeLines(syntax, script <- tempfile(fileext = ".sps"))
  lines <- c(system2("pspp", c("-O", "format=csv", script), stdout = TRUE, timeout = 20), "")
  cells <- function(title, skip, columns) {
    start <- match(paste("Table:", title), lines) + skip + 1
    rows <- strsplit(lines[start:(start + match("", lines[-(1:start)]) - 1)], ",")
    do.call(rbind, lapply(rows, \(row) as.numeric(row[columns])))
  }
  variance <- if (scaled) 1 else nrow(x) / (nrow(x) - 1)
  list(cells = cells, variance = variance, loadings = \(title) cells(title, 2, 1 + 1:K) * sqrt(variance))
}
with_pspp <- function(x, scaled) {
  out <- pspp(x, scaled, "NOROTATE")
  a <- out$loadings("Component Matrix")
  a <- times(a, signs(a))
  z <- scale(x, scale = scaled)
  list(source = "PSPP FACTOR; scores from its loadings", a = a, z = z, tables = c(
    list(eigenvalues = spectrum(out$cells("Total Variance Explained", 2, 2) * out$variance), coordinates = a,
         scores = first(z %*% a %*% solve(crossprod(a))),
         bartlett = t(out$cells("KMO and Bartlett's Test", 0, 3)[2:3])),
    if (scaled) list(communalities = out$cells("Communalities", 1, 3))))
}
with_matrix <- function(s, source, n, pearson, z = NULL) {
  fit <- eigen(s)
  v <- times(kept(fit$vectors), signs(kept(fit$vectors)))
  a <- times(v, sqrt(fit$values[1:K]))
  list(source = source, a = a, tables = c(
    list(eigenvalues = spectrum(fit$values), coordinates = a, loadings = a / sqrt(diag(s)),
         kmo = adequacy(cov2cor(s), n)$kmo),
    if (!is.null(pearson)) adequacy(pearson, n)["bartlett"], if (!is.null(z)) list(scores = first(z %*% v))))
}

# Whole analyses ------------------------------------------------------------------------------------------------------
cases <- list()
add <- function(name, options, source, tolerance, tables) {
  digits <- if (tolerance < 1e-6) 11 else 6
  tables <- lapply(tables, \(m) signif(unname(unclass(as.matrix(m))), digits))
  cases[[length(cases) + 1]] <<- list(data = name, options = c(options, components = K), source = source,
                                      tolerance = tolerance, tables = tables)
}
add_all <- function(name, options, fit, tolerance = 1e-8, rotations = ROTATIONS, x = NULL) {
  add(name, options, fit$source, tolerance, fit$tables)
  convention <- options$convention
  scaled <- options$matrix == "correlation"
  for (rotation in rotations) {
    by_pspp <- convention == "spss" && rotation != "oblimin"
    pattern <- if (!by_pspp) rotated(fit$a, rotation, convention)
               else if (rotation == "promax") pspp(x, scaled, "PROMAX(4)")$loadings("Pattern Matrix")
               else pspp(x, scaled, toupper(rotation))$loadings("Rotated Component Matrix")
    tables <- rotation_tables(pattern, fit$a, fit$z, rotation, convention)
    if (convention == "psych" && scaled && !is.null(x)) {
      # psych's own rotations stop earlier, but must be the same ones.
      own <- kept(quietly(principal(x, K, rotate = rotation))$loadings)
      stopifnot(apply(own, 2, \(v) min(apply(abs(tables[[1]] - v), 2, max))) < 0.02)
    }
    if (convention == "default" && scaled && rotation == "varimax" && !is.null(x) && is.null(options$missing))
      tables$reliability <- raw_alphas(x, tables[[1]])
    by <- if (by_pspp) "PSPP" else if (rotation %in% c("varimax", "promax")) "R stats" else "GPArotation"
    add(name, c(options, rotation = rotation), paste0(fit$source, "; rotated by ", by), max(tolerance, 1e-4), tables)
  }
}
programs <- list(default = with_prcomp, factominer = with_factominer, psych = with_psych, spss = with_pspp,
                 sklearn = with_sklearn)
for (matrix in c("correlation", "covariance")) for (convention in names(programs)) {
  scaled <- matrix == "correlation"
  options <- list(matrix = matrix, convention = convention)
  run <- \(name, x, more = NULL, ...) add_all(name, c(options, more), programs[[convention]](x, scaled), x = x, ...)
  run("plain.csv", active("plain.csv"), list(exclude = c("age", "site")))
  if (convention != "spss") run("wide.csv", active("wide.csv"))
  run("ordinal.csv", active("ordinal.csv"), rotations = if (scaled) ROTATIONS)
  x <- active("gaps.csv")
  few <- if (scaled) c("varimax", "promax")
  run("gaps.csv", na.omit(x), rotations = few)
  run("gaps.csv", ifelse(is.na(x), colMeans(x, na.rm = TRUE)[col(x)], x), list(missing = "mean"), rotations = few)
  if (convention %in% c("default", "factominer")) for (name in names(imputed)) {
    fit <- programs[[convention]](imputed[[name]][[matrix]], scaled)
    fit$source <- paste("missMDA::imputePCA,", fit$source)
    if (convention == "default") fit$tables$`completed-data` <- imputed[[name]][[matrix]]
    add_all(name, c(options, missing = "impute"), fit, 1e-3, few)
  }
  if (convention == "factominer") {
    fit <- with_factominer(load("plain.csv"), scaled, ind.sup = c(2, 30, 60), quanti.sup = 10, quali.sup = 11)
    add("plain.csv", c(options, list(supplementary = c("age", "site"), supplementary_rows = c(2, 30, 60))),
        fit$source, 1e-8, fit$tables)
  }
  if (convention %in% c("default", "psych")) {
    fewest <- \(x) min(crossprod(!is.na(x)))
    pairwise <- \(x, ...) cor(x, use = "pairwise", ...)
    poly <- \(x) quietly(polychoric(x, progress = FALSE))$rho
    other <- function(name, more, s, source, x, z = NULL, tolerance = 1e-8, pearson = pairwise(x)) {
      fit <- with_matrix(s, source, fewest(x), pearson, if (convention == "default") z)
      fit$tables[[matrix]] <- s
      add_all(name, c(options, more), fit, tolerance)
    }
    other("gaps.csv", list(missing = "pairwise"), if (scaled) pairwise(x) else cov(x, use = "pairwise"),
          "R cor, cov, eigen", x, pearson = if (scaled) pairwise(x))
    if (scaled) {
      ordinal <- active("ordinal.csv")
      uneven <- active("uneven.csv")
      other("gaps.csv", list(missing = "pairwise", correlation = "spearman"), pairwise(x, method = "spearman"),
            "R cor, eigen", x, pearson = NULL)
      other("ordinal.csv", list(correlation = "spearman"), cor(ordinal, method = "spearman"), "R cor, eigen", ordinal,
            scale(apply(ordinal, 2, rank)), pearson = NULL)
      other("ordinal.csv", list(correlation = "polychoric"), poly(ordinal), "psych::polychoric", ordinal,
            scale(ordinal), 1e-3)
      other("uneven.csv", list(correlation = "polychoric"), poly(na.omit(uneven)), "psych::polychoric",
            na.omit(uneven), scale(na.omit(uneven)), 1e-3)
      other("uneven.csv", list(missing = "pairwise", correlation = "polychoric"), poly(uneven), "psych::polychoric",
            uneven, tolerance = 1e-3)
    }
  }
}
lines <- sapply(cases, toJSON, auto_unbox = TRUE, digits = NA, na = "null")
writeLines(c("[", paste0(lines, c(rep(",", length(lines) - 1), "")), "]"), "thesis-cases.json")

# Single methods ------------------------------------------------------------------------------------------------------
x <- active("plain.csv")
gaps <- active("gaps.csv")
ordinal <- active("ordinal.csv")
indefinite <- cor(gaps[1:9, ], use = "pairwise")
varimax_loadings <- rotated(with_prcomp(ordinal, TRUE)$a, "varimax", "default")
options(mc.cores = 1)  # forked draws would ignore the seed
invisible(capture.output(reliability <- alphas(ordinal, varimax_loadings),
                         horn <- fa.parallel(x, fa = "pc", n.iter = 1000, plot = FALSE)))
described <- PCA(load("plain.csv"), ncp = K, quanti.sup = 10, quali.sup = 11, graph = FALSE)
dimensions <- dimdesc(described, 1:K, proba = 1)[1:K]
east <- catdes(load("plain.csv")[-10], 10, proba = 1)$quanti$east[colnames(x), ]
map <- \(r, n) quietly(vss(r, n, rotate = "none", fm = "pc", n.obs = 60, plot = FALSE))$map
methods <- list(
  bartlett = adequacy(cor(x), nrow(x))$bartlett, kmo = adequacy(cor(x), nrow(x))$kmo, determinant = det(cor(x)),
  anti_image = cov2cor(solve(cor(x))), p_values = corr.test(gaps, adjust = "none")$p,
  map = map(cor(x), 7), parallel = apply(horn$values[, paste0("Sim", 10:18)], 2, quantile, 0.95),
  parallel_kept = horn$ncomp, ranks = apply(active("uneven.csv"), 2, rank, na.last = "keep")[1:20, ],
  pearson = cor(gaps, use = "pairwise"), covariance = cov(gaps, use = "pairwise"), counts = pairwiseCount(gaps),
  spearman = cor(active("uneven.csv"), use = "pairwise", method = "spearman"),
  indefinite = indefinite, smoothed = quietly(cor.smooth(indefinite)),
  polychoric_with_gaps = quietly(polychoric(replace(ordinal, seq(1, length(ordinal), 7), NA)))$rho,
  alpha_loadings = varimax_loadings, alpha = sapply(reliability, \(fit) fit$total$raw_alpha),
  standardised_alpha = sapply(reliability, \(fit) fit$total$std.alpha),
  alpha_without = unlist(lapply(reliability, \(fit) fit$alpha.drop$raw_alpha)),
  scores = described$ind$coord, category_means = described$quali.sup$coord, v_tests = described$quali.sup$v.test,
  eta_squared = described$quali.sup$eta2, eta_p_values = sapply(dimensions, \(d) d$quali[, "p.value"]),
  category_p_values = sapply(dimensions, \(d) d$category[paste0("site=", c("east", "north", "west")), "p.value"]),
  east_v_tests = east[, "v.test"], east_means = east[, "Mean in category"]
)
writeLines(toJSON(lapply(methods, \(m) unname(unclass(drop(m)))), auto_unbox = TRUE, digits = NA, na = "null"),
           "thesis.json")
