import { generate } from 'selfsigned';

/** A certificate that is its own authority, for a host name or else for 127.0.0.1 and s.test. */
export async function privateAuthority(name) {
  const altNames = [...(name ? [] : [{ type: 7, ip: '127.0.0.1' }]), { type: 2, value: name ?? 's.test' }];
  const { cert, private: key } = await generate([{ name: 'commonName', value: name ?? 's.test' }], {
    keyType: 'ec',
    algorithm: 'sha256',
    extensions: [
      { name: 'basicConstraints', cA: true },
      { name: 'subjectAltName', altNames },
    ],
  });
  return { ca: cert, tls: { cert, key } };
}
