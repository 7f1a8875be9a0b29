package dev.allot.nodes.certificates;

import com.google.protobuf.ByteString;
import dev.allot.platform.errors.ApiErrors;
import io.grpc.StatusRuntimeException;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PublicKey;
import java.security.spec.X509EncodedKeySpec;
import org.bouncycastle.asn1.sec.SECObjectIdentifiers;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentVerifierProviderBuilder;
import org.bouncycastle.pkcs.PKCS10CertificationRequest;
import org.bouncycastle.pkcs.PKCSException;

/** Parses and checks an agent's certificate signing request. */
final class SigningRequests {
  private static final int MAX_BYTES = 1024;

  private SigningRequests() {}

  /** The key that signed the request. The names and extensions that it asks for are ignored. */
  static PublicKey key(ByteString encoded) {
    if (encoded.size() > MAX_BYTES) {
      throw refusal();
    }
    try {
      PKCS10CertificationRequest request = new PKCS10CertificationRequest(encoded.toByteArray());
      SubjectPublicKeyInfo given = request.getSubjectPublicKeyInfo();
      PublicKey key =
          KeyFactory.getInstance("EC").generatePublic(new X509EncodedKeySpec(given.getEncoded()));
      if (SECObjectIdentifiers.secp256r1.equals(given.getAlgorithm().getParameters())
          && request.isSignatureValid(new JcaContentVerifierProviderBuilder().build(key))) {
        return key;
      }
    } catch (IOException
        | GeneralSecurityException
        | OperatorCreationException
        | PKCSException
        | RuntimeException _) {
      throw refusal();
    }
    throw refusal();
  }

  private static StatusRuntimeException refusal() {
    return ApiErrors.invalid(
        "signingRequest", "must be PKCS #10 in DER, signed with its own P-256 key.");
  }
}
