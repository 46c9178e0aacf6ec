package dev.sortie.store;

import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * Checks of the keys are in {@link Encryption}, since a failure while binding would print their values.
 *
 * @param key what secrets in the store are encrypted under; if empty, the key file in the data folder
 * @param previousKey what it decrypts is encrypted anew under the key
 */
@ConfigurationProperties("sortie.encryption")
record EncryptionSettings(
        @DefaultValue("") String key, @DefaultValue("") String previousKey) {
    @Override
    public String toString() {
        return "EncryptionSettings";
    }
}
