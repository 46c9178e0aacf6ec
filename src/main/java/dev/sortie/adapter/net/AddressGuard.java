package dev.sortie.adapter.net;

import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** Keeps robots' URLs away from link-local addresses and from clouds' metadata services, which hand out credentials. */
final class AddressGuard {
    private static final String REFUSAL =
            "The host is a link-local, multicast or metadata address, which is not dialed.";
    private static final Set<String> METADATA_NAMES = Set.of("metadata.google.internal", "metadata.goog");
    private static final Set<String> METADATA_ADDRESSES =
            Set.of("100.100.100.200", "168.63.129.16", "192.0.0.192", "fd00:ec2::254", "fd20:ce::254");

    /** Resolvers disagree on what such a host means: 2852039166, 0xa9fea9fe, 169.16689662. */
    private static final Pattern NUMERIC = Pattern.compile("(.*\\.)?(\\d+|0x\\p{XDigit}*)");

    /** The first 12 bytes of IPv6 addresses that stand for the IPv4 address in their last four. */
    private static final Set<String> IPV4_PREFIXES = Set.of("00000000000000000000ffff", "0064ff9b0000000000000000");

    private AddressGuard() {}

    static void checkHost(String host) {
        String name = StringUtils.stripEnd(host.toLowerCase(Locale.ROOT), ".");
        InetAddress literal = NetUtil.createInetAddressFromIpAddressString(StringUtils.substringBefore(name, '%'));
        if (literal != null) {
            check(literal);
        } else if (METADATA_NAMES.contains(name)) {
            throw new IllegalArgumentException(REFUSAL);
        } else if (NUMERIC.matcher(name).matches()) {
            throw new IllegalArgumentException("The host must be a name, or an address such as 10.0.0.7.");
        }
    }

    static void check(InetAddress address) {
        if (address.isLinkLocalAddress()
                || address.isMulticastAddress()
                || METADATA_ADDRESSES.contains(NetUtil.toAddressString(address))) {
            throw new IllegalArgumentException(REFUSAL);
        }
        byte[] bytes = address.getAddress();
        if (bytes.length == 16 && IPV4_PREFIXES.contains(HexFormat.of().formatHex(bytes, 0, 12))) {
            checkHost(NetUtil.bytesToIpAddress(bytes, 12, 4));
        }
    }
}
