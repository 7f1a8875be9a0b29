package dev.allot.agent.supervisor;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.allot.agent.limits.SearchPath;
import dev.allot.agent.spool.StepSetup;
import java.io.IOException;
import java.math.BigInteger;
import java.net.InetAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.MessageDigest;
import java.security.spec.ECGenParameterSpec;
import java.time.Instant;
import java.util.Date;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import javax.security.auth.x500.X500Principal;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.jspecify.annotations.Nullable;

/** Finds out, once for each agent, what its node can offer steps. */
public final class StepSetups {
  private static final System.Logger LOG = System.getLogger(StepSetups.class.getName());

  private StepSetups() {}

  public static StepSetup find(InetAddress address, SupervisorProgram program) throws IOException {
    List<String> libraries = program.libraries();
    if (!address.isLoopbackAddress() && !libraries.contains("tls=1")) {
      LOG.log(
          System.Logger.Level.WARNING,
          "No other host can start steps here, because they would not be encrypted. Install OpenSSL's libssl.so.3.");
    }
    return new StepSetup(
        address.getHostAddress(),
        address.isLoopbackAddress() ? null : certificate(),
        !libraries.contains("pmix="),
        SearchPath.find(SearchPath.own(), "apptainer").map(Path::toString).orElse(""),
        helper());
  }

  /** Callers know it by its fingerprint alone, so its name and dates say nothing. */
  private static StepSetup.Certificate certificate() throws IOException {
    try {
      KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
      generator.initialize(new ECGenParameterSpec("secp256r1"));
      KeyPair keys = generator.generateKeyPair();
      X500Principal name = new X500Principal("CN=steps");
      byte[] encoded =
          new JcaX509v3CertificateBuilder(
                  name,
                  BigInteger.ONE,
                  Date.from(Instant.EPOCH),
                  Date.from(Instant.parse("9999-12-31T23:59:59Z")),
                  name,
                  keys.getPublic())
              .build(new JcaContentSignerBuilder("SHA256withECDSA").build(keys.getPrivate()))
              .getEncoded();
      HexFormat hex = HexFormat.of();
      return new StepSetup.Certificate(
          hex.formatHex(encoded),
          hex.formatHex(keys.getPrivate().getEncoded()),
          hex.formatHex(MessageDigest.getInstance("SHA-256").digest(encoded)));
    } catch (GeneralSecurityException | OperatorCreationException e) {
      throw new IOException("Cannot make a key for the step ports (" + e + ").", e);
    }
  }

  private static StepSetup.@Nullable Helper helper() throws IOException {
    // The jar is in the folder "lib" of its installation.
    Path jar =
        Path.of(
            URI.create(
                StepSetups.class.getProtectionDomain().getCodeSource().getLocation().toString()));
    String named = System.getProperty("allot.home", jar.resolve("../..").normalize().toString());
    if (!Files.isExecutable(Path.of(named, "libexec/allot-launch"))) {
      return null;
    }
    Path home = Path.of(named).toRealPath();
    Path sum = home.resolve("lib/commands.sum");
    String build = home + (Files.exists(sum) ? Files.readString(sum) : "");
    return new StepSetup.Helper(
        home,
        Path.of(System.getProperty("java.home")),
        UUID.nameUUIDFromBytes(build.getBytes(UTF_8)).toString());
  }
}
