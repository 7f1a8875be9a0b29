package dev.allot.platform.auth;

import static java.util.Objects.requireNonNull;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.jwk.RSAKey;
import com.nimbusds.jose.jwk.gen.RSAKeyGenerator;
import dev.allot.platform.errors.SettingException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.interfaces.RSAPrivateKey;
import java.security.interfaces.RSAPublicKey;
import java.text.ParseException;
import org.springframework.boot.ssl.pem.PemContent;

/**
 * The key pair that signs the cluster's tokens. It is read from one folder, either as JSON Web Keys
 * or as the tls.crt and tls.key of a Kubernetes secret. The keys are RSA because tokens are
 * verified far more often than signed, and RSA verifies much faster than elliptic curves.
 */
public final class Keys {
  private static final String SIGNING_FILE = "signing-key.json";
  private static final String PUBLIC_FILE = "public-key.json";
  private static final String PEM_CERTIFICATE = "tls.crt";
  private static final String PEM_KEY = "tls.key";
  private static final int KEY_BITS = 2048;

  private Keys() {}

  /** Makes a key pair in the folder unless it has one, and returns the signing key. */
  public static RSAKey createIfAbsent(Path folder) throws IOException {
    Files.createDirectories(folder);
    if (!Files.exists(folder.resolve(SIGNING_FILE))) {
      PrivateFiles.write(folder.resolve(SIGNING_FILE), generate().toJSONString());
    }
    RSAKey key = readSigning(folder);
    Files.writeString(folder.resolve(PUBLIC_FILE), key.toPublicJWK().toJSONString());
    return key;
  }

  /** Replaces the key pair in a folder that {@link #createIfAbsent} has made. */
  public static RSAKey rotate(Path folder) throws IOException {
    if (!Files.exists(folder.resolve(SIGNING_FILE))) {
      throw new IOException(
          "it has no " + SIGNING_FILE + ". Name the folder that create-keys made.");
    }
    PrivateFiles.write(folder.resolve(SIGNING_FILE), generate().toJSONString());
    return createIfAbsent(folder);
  }

  public static RSAKey readSigning(Path folder) {
    return isPem(folder) ? readPem(folder, true) : read(folder.resolve(SIGNING_FILE));
  }

  public static RSAKey readPublic(Path folder) {
    return isPem(folder) ? readPem(folder, false) : read(folder.resolve(PUBLIC_FILE));
  }

  static RSAKey generate() {
    try {
      return new RSAKeyGenerator(KEY_BITS).keyIDFromThumbprint(true).generate();
    } catch (JOSEException e) {
      throw new IllegalStateException("This JDK cannot make RSA keys", e);
    }
  }

  private static RSAKey read(Path file) {
    try {
      return RSAKey.parse(Files.readString(file));
    } catch (IOException | ParseException e) {
      throw new SettingException(
          "Cannot read the key " + file + " (" + e + ").",
          "Make the keys with the scheduler's create-keys command, and name their folder in"
              + " allot.auth.keys.");
    }
  }

  private static boolean isPem(Path folder) {
    return Files.exists(folder.resolve(PEM_CERTIFICATE));
  }

  /** The certificate only carries the public key. Its names and dates mean nothing. */
  private static RSAKey readPem(Path folder, boolean signing) {
    try {
      RSAKey.Builder key =
          new RSAKey.Builder(
              (RSAPublicKey)
                  PemContent.load(folder.resolve(PEM_CERTIFICATE))
                      .getCertificates()
                      .getFirst()
                      .getPublicKey());
      if (signing) {
        RSAPrivateKey own =
            (RSAPrivateKey)
                requireNonNull(PemContent.load(folder.resolve(PEM_KEY)).getPrivateKey());
        // The two files may have been read on either side of their replacement.
        if (!own.getModulus().equals(key.build().getModulus().decodeToBigInteger())) {
          throw new IOException("tls.key is not the key of tls.crt");
        }
        key.privateKey(own);
      }
      return key.keyIDFromThumbprint().build();
    } catch (IOException | JOSEException | IllegalStateException | ClassCastException e) {
      throw new SettingException(
          "Cannot read the keys in " + folder + " (" + e + ").",
          "Put an RSA pair there, as tls.crt and tls.key.");
    }
  }
}
