package dev.sortie.claim;

import dev.sortie.store.Change;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Decides the claims of one kind. It changes them only through {@link Claims}, which tells it of each change. */
public interface Arbiter {
    /** Null stands for a claim that is new, or gone. */
    void changed(@Nullable Claim before, @Nullable Claim after);

    /** A sentence for an operator if a waiting claim needs one to act, and otherwise empty. */
    default String obstacle(Claim claim) {
        return "";
    }

    /** Decides what the changes since the last call allow. Returns what else belongs in the same commit. */
    List<Change> decide();
}
