// Package verify checks the claims of "Optimistic Mirror Descent Either
// Converges to Nash or to Strong Coarse Correlated Equilibria in Bimatrix Games"
// along runs of a learner, at every step and in constant memory.
//
// [Run] plays a game and returns a [Verdict] for each [Claim]. A [Verifier]
// judges iterates from any source, and [Against] judges one learner facing any
// utilities. None of them trusts the learner: utilities, distances, regrets and
// gaps are measured from the iterates.
//
// A claim is a value. Its check is a formula over [Quantity] values, which carry
// their rounding error, so a new lemma gets its tolerance, its tightness and its
// best constants without further code.
package verify
