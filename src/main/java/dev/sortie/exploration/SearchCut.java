package dev.sortie.exploration;

/** A limit has ended the search. The message is a sentence. */
final class SearchCut extends RuntimeException {
    SearchCut(String message) {
        super(message, null, false, false);
    }
}
