// Package lp computes equilibria of two-player games, with proofs.
//
// [Solve] optimizes over coarse correlated and correlated equilibria, [Value]
// solves constant-sum games, and [Landscape] maps strength over payoff pairs.
// [Nash], [BestNash], [AllNash] and [NearestNash] find Nash equilibria, and
// [ScorePair] and [ScoreJoint] judge strategies made elsewhere.
//
// No solver is trusted. Payoffs stay exactly as they were given, and each
// answer is checked against them in exact arithmetic. On a small game the answer
// is a fraction, and a wrong one from GLPK is repaired; on a large game it is an
// interval. An [Optimum] says which.
//
// GLPK is loaded at run time, if it is installed. Without it an embedded exact
// solver takes small games, and larger ones get [ErrNeedsGLPK]. The environment
// variable OMD_GLPK holds the library's path, or "off" to do without it.
//
// Every function is safe for concurrent use. A context's deadline is its time
// limit.
package lp
