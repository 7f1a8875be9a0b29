package dev.allot.platform.auth.tls;

import io.grpc.Context;
import java.security.cert.X509Certificate;
import java.util.Optional;
import java.util.UUID;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.ASN1String;
import org.bouncycastle.asn1.DERUTF8String;
import org.bouncycastle.asn1.x500.RDN;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x500.X500NameBuilder;
import org.bouncycastle.asn1.x500.style.BCStyle;

/** The service or node that a certificate from the cluster's authority identifies. */
public sealed interface CertificateSubject {
  /** Neither of these can pass for a host's name. */
  String SERVICE = "allot:service";

  String NODE = "allot:node";

  /** Any replica of any service. */
  record Service() implements CertificateSubject {
    X500Name subject() {
      return new X500NameBuilder().addRDN(BCStyle.CN, SERVICE).build();
    }
  }

  /**
   * One node's agent.
   *
   * @param enrolment made when the node joins, and the same in each certificate renewed from that
   */
  record Node(String name, UUID enrolment) implements CertificateSubject {
    static final Context.Key<Node> KEY = Context.key("allot-node");

    /** The node that showed its certificate for the call on this thread. */
    public static Optional<Node> current() {
      return Optional.ofNullable(KEY.get());
    }

    X500Name subject() {
      return new X500NameBuilder()
          .addRDN(BCStyle.CN, NODE)
          .addRDN(BCStyle.UID, new DERUTF8String(name))
          .addRDN(BCStyle.SERIALNUMBER, enrolment.toString())
          .build();
    }
  }

  /** Empty for a certificate that the authority signed for some other use. */
  static Optional<CertificateSubject> of(X509Certificate certificate) {
    X500Name subject = X500Name.getInstance(certificate.getSubjectX500Principal().getEncoded());
    String enrolment = part(subject, BCStyle.SERIALNUMBER);
    return switch (part(subject, BCStyle.CN)) {
      case SERVICE -> Optional.of(new Service());
      case NODE ->
          enrolment.matches("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}")
              ? Optional.of(new Node(part(subject, BCStyle.UID), UUID.fromString(enrolment)))
              : Optional.empty();
      default -> Optional.empty();
    };
  }

  static boolean isService(X509Certificate certificate) {
    return of(certificate).orElse(null) instanceof Service;
  }

  private static String part(X500Name subject, ASN1ObjectIdentifier type) {
    RDN[] found = subject.getRDNs(type);
    return found.length == 1
            && !found[0].isMultiValued()
            && found[0].getFirst().getValue() instanceof ASN1String text
        ? text.getString()
        : "";
  }
}
