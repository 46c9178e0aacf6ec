package dev.sortie.robotcheck;

/** Ends the check of a rule that did not pass. */
final class Verdict extends RuntimeException {
    final Finding.Result result;

    private Verdict(Finding.Result result, String detail) {
        super(detail, null, false, false);
        this.result = result;
    }

    static Verdict fail(String detail) {
        return new Verdict(Finding.Result.FAIL, detail);
    }

    static Verdict warn(String detail) {
        return new Verdict(Finding.Result.WARN, detail);
    }

    static Verdict skip(String detail) {
        return new Verdict(Finding.Result.SKIP, detail);
    }

    static void require(boolean holds, String otherwise) {
        if (!holds) {
            throw fail(otherwise);
        }
    }
}
