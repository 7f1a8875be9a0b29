package dev.allot.agent.link;

import com.google.protobuf.ByteString;
import dev.allot.api.internal.v1.NodeCertificate;
import io.grpc.util.CertificateUtils;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.security.spec.ECGenParameterSpec;
import java.security.spec.PKCS8EncodedKeySpec;
import java.security.spec.X509EncodedKeySpec;
import javax.security.auth.x500.X500Principal;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.bouncycastle.pkcs.jcajce.JcaPKCS10CertificationRequestBuilder;
import org.bouncycastle.util.io.pem.PemObject;
import org.bouncycastle.util.io.pem.PemReader;
import org.bouncycastle.util.io.pem.PemWriter;

/** Keeps a node's private keys and certificates in its spool. */
final class NodeKeys {
  /** The certificate and its key in one file, so that both change at once. */
  private final Path identity;

  private final Path authorities;
  private final Path joinKey;

  NodeKeys(Path spool) {
    identity = spool.resolve("identity.pem");
    authorities = spool.resolve("ca.crt");
    joinKey = spool.resolve("join.key");
  }

  static KeyPair generate() throws GeneralSecurityException {
    KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
    generator.initialize(new ECGenParameterSpec("secp256r1"));
    return generator.generateKeyPair();
  }

  static ByteString signingRequest(KeyPair keys) throws IOException, GeneralSecurityException {
    try {
      return ByteString.copyFrom(
          new JcaPKCS10CertificationRequestBuilder(
                  new X500Principal("CN=allot:node"), keys.getPublic())
              .build(new JcaContentSignerBuilder("SHA256withECDSA").build(keys.getPrivate()))
              .getEncoded());
    } catch (OperatorCreationException e) {
      throw new GeneralSecurityException(e);
    }
  }

  /** Kept until the node has joined, so that it can ask again if the answer is lost. */
  KeyPair joining() throws IOException, GeneralSecurityException {
    if (!Files.exists(joinKey)) {
      KeyPair keys = generate();
      write(
          joinKey,
          pem("PRIVATE KEY", keys.getPrivate().getEncoded())
              + pem("PUBLIC KEY", keys.getPublic().getEncoded()));
    }
    KeyFactory factory = KeyFactory.getInstance("EC");
    return new KeyPair(
        factory.generatePublic(new X509EncodedKeySpec(block(joinKey, "PUBLIC KEY"))),
        factory.generatePrivate(new PKCS8EncodedKeySpec(block(joinKey, "PRIVATE KEY"))));
  }

  void store(KeyPair keys, NodeCertificate answer) throws IOException {
    write(authorities, answer.getAuthorities());
    write(identity, answer.getCertificate() + pem("PRIVATE KEY", keys.getPrivate().getEncoded()));
    Files.deleteIfExists(joinKey);
  }

  boolean hasJoined() {
    return Files.exists(identity);
  }

  X509Certificate certificate() throws IOException, GeneralSecurityException {
    return CertificateUtils.getX509Certificates(
        new ByteArrayInputStream(block(identity, "CERTIFICATE")))[0];
  }

  PrivateKey key() throws IOException, GeneralSecurityException {
    return KeyFactory.getInstance("EC")
        .generatePrivate(new PKCS8EncodedKeySpec(block(identity, "PRIVATE KEY")));
  }

  /** Those that the node service named last. */
  Path authorities() {
    return authorities;
  }

  private static byte[] block(Path file, String type) throws IOException {
    try (PemReader reader = new PemReader(Files.newBufferedReader(file))) {
      for (PemObject block = reader.readPemObject();
          block != null;
          block = reader.readPemObject()) {
        if (block.getType().equals(type)) {
          return block.getContent();
        }
      }
    }
    throw new IOException("%s is damaged. Remove it, and join the node again.".formatted(file));
  }

  private static String pem(String type, byte[] content) throws IOException {
    StringWriter text = new StringWriter();
    try (PemWriter writer = new PemWriter(text)) {
      writer.writeObject(new PemObject(type, content));
    }
    return text.toString();
  }

  /** In one step, and with mode 600 from the first byte. */
  private static void write(Path file, String text) throws IOException {
    Path folder = file.resolveSibling(".");
    Path draft = Files.createTempFile(folder, ".draft", "");
    try {
      Files.writeString(draft, text, StandardOpenOption.WRITE, StandardOpenOption.SYNC);
      Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
    }
    try (FileChannel parent = FileChannel.open(folder)) {
      parent.force(true);
    }
  }
}
