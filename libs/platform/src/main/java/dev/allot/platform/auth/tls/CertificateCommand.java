package dev.allot.platform.auth.tls;

import static dev.allot.platform.auth.tls.CertificateFiles.AUTHORITY;
import static dev.allot.platform.auth.tls.CertificateFiles.AUTHORITY_KEY;
import static dev.allot.platform.auth.tls.CertificateFiles.CERTIFICATE;
import static dev.allot.platform.auth.tls.CertificateFiles.KEY;

import com.google.common.net.InetAddresses;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.platform.errors.SettingException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** Makes a cluster's authority and its services' certificate, with no server running. */
public final class CertificateCommand {
  public static final String NAME = "create-certificates";
  private static final Duration LIFETIME = Duration.ofDays(365);

  private CertificateCommand() {}

  /** Takes the words after the command's name, and returns its exit status. */
  public static int run(List<String> args) {
    if (args.size() < 2 || args.stream().anyMatch(word -> word.startsWith("-"))) {
      System.err.println(
          """
          Usage: create-certificates DIR HOST...
            Makes the cluster's authority in DIR unless it has one, and a new certificate for the \
          services. Give every name and address by which a service is dialled.""");
      return 2;
    }
    Path folder = Path.of(args.getFirst());
    try {
      KeyAndCertificate made = create(folder, args.subList(1, args.size()));
      System.out.printf(
          "%s is good until %s. Start each service with --allot.auth.tls=%s%n",
          folder.resolve(CERTIFICATE), made.end(), folder);
      return 0;
    } catch (SettingException e) {
      System.err.println(e.getMessage() + " " + e.fix());
    } catch (IOException | GeneralSecurityException e) {
      System.err.println("Cannot make the certificates in " + folder + " (" + e + ").");
    }
    return 1;
  }

  private static KeyAndCertificate create(Path folder, List<String> hosts)
      throws IOException, GeneralSecurityException {
    for (String host : hosts) {
      if (!InetAddresses.isInetAddress(host)
          && !host.matches("(\\*\\.)?[A-Za-z0-9-]+(\\.[A-Za-z0-9-]+)*")) {
        throw new SettingException(
            ApiErrors.quote(host) + " is not a host's name or address.",
            "Give it without a scheme or a port.");
      }
    }
    // Keys would take a tls.crt beside them for the key of tokens.
    if (Files.exists(folder.resolve("public-key.json"))) {
      throw new SettingException(folder + " holds the keys of tokens.", "Choose another folder.");
    }
    Files.createDirectories(folder);
    Path authorities = folder.resolve(AUTHORITY);
    Path key = folder.resolve(AUTHORITY_KEY);
    if (Files.exists(authorities) != Files.exists(key)) {
      throw new SettingException(
          folder + " has only one of ca.crt and ca.key.",
          "Run this where both are, or in a new folder for a new authority.");
    }
    if (!Files.exists(key)) {
      CertificateAuthority.create(Instant.now()).own().write(authorities, key);
    }
    KeyAndCertificate service =
        CertificateFiles.authority(CertificateFiles.certificates(authorities), key)
            .service(hosts, Instant.now(), LIFETIME);
    service.write(folder.resolve(CERTIFICATE), folder.resolve(KEY));
    return service;
  }
}
