package dev.allot.platform.auth.tls;

import dev.allot.platform.auth.PrivateFiles;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.SignatureException;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.List;
import org.bouncycastle.openssl.jcajce.JcaPEMWriter;
import org.bouncycastle.openssl.jcajce.JcaPKCS8Generator;

/** A private key with its certificate, which comes first in the chain. */
public record KeyAndCertificate(List<X509Certificate> chain, PrivateKey key) {
  public X509Certificate certificate() {
    return chain.getFirst();
  }

  public Instant end() {
    return certificate().getNotAfter().toInstant();
  }

  /** False while one of two files has been replaced and the other has not. */
  boolean isPair() throws GeneralSecurityException {
    if (!key.getAlgorithm().equals(certificate().getPublicKey().getAlgorithm())) {
      return false;
    }
    Signature signature = Signature.getInstance(algorithm());
    signature.initSign(key);
    byte[] signed = signature.sign();
    signature.initVerify(certificate().getPublicKey());
    try {
      return signature.verify(signed);
    } catch (SignatureException _) {
      // The keys differ in length.
      return false;
    }
  }

  String algorithm() {
    return algorithmOf(key);
  }

  static String algorithmOf(PrivateKey key) {
    return switch (key.getAlgorithm()) {
      case "RSA" -> "SHA256withRSA";
      case "EC" -> "SHA256withECDSA";
      default -> "Ed25519";
    };
  }

  /** Writes both in PEM, the key for its owner's eyes only. */
  public void write(Path certificateFile, Path keyFile) throws IOException {
    PrivateFiles.write(keyFile, pem(new JcaPKCS8Generator(key, null)));
    Files.writeString(certificateFile, pem(chain.toArray()));
  }

  /** Certificates as the text of a file. */
  public static String pem(Object... parts) {
    StringWriter text = new StringWriter();
    try (JcaPEMWriter writer = new JcaPEMWriter(text)) {
      for (Object part : parts) {
        writer.writeObject(part);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString();
  }

  /** Leaves out the key. */
  @Override
  public String toString() {
    return certificate().getSubjectX500Principal().getName();
  }
}
