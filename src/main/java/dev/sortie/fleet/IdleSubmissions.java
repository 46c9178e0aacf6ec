package dev.sortie.fleet;

import dev.sortie.model.Submission;

/** Makes the submission of a robot's idle tree from the library. It may block, and throws {@link Refusal}. */
public interface IdleSubmissions {
    Submission of(String robot, String treeName);
}
