#include "formats/wrong_forms.h"

#include "formats/plain_text.h"
#include "module/instruction.h"
#include "support/text.h"

namespace spirv_legal {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view kCopyAsBinary =
    "; write it with -o rather than PowerShell's '>', and copy it as a binary";

/// Without a byte-order mark, every other byte of its first few letters is zero.
bool isUtf16(std::string_view bytes) {
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF"))
    return true;
  constexpr std::size_t kSample = 8;
  if (bytes.size() < kSample)
    return false;
  for (std::size_t at = 1; at < kSample; ++at)
    if ((bytes[at] == '\0') == (bytes[at - 1] == '\0'))
      return false;
  return true;
}

bool hasOnlyCrlf(std::string_view bytes) {
  std::size_t at = bytes.find('\n');
  const bool hasLines = at != std::string_view::npos;
  while (at != std::string_view::npos && bytes.substr(0, at).ends_with('\r'))
    at = bytes.find('\n', at + 1);
  return hasLines && at == std::string_view::npos;
}

} // namespace

void refuseUnlessPlainText(std::string_view bytes) {
  if (bytes.starts_with("BC\xC0\xDE") || bytes.starts_with("\xDE\xC0\x17\x0B"))
    fail("this is LLVM bitcode, not SPIR-V; compile it with llc first");
  if (bytes.starts_with("\177ELF"))
    fail("this is an ELF file, not a SPIR-V module; extract the modules that it holds first");
  if (bytes.starts_with("\x1F\x8B"))
    fail("this is gzip data; decompress it first");
  if (bytes.starts_with("!<arch>\r"))
    fail("this archive was saved as text: its line ends were converted", kCopyAsBinary);
  if (bytes.starts_with("\xFF\xFE\0\0"sv) || bytes.starts_with("\0\0\xFE\xFF"sv))
    fail("this is UTF-32 text; save it as UTF-8");
  if (isUtf16(bytes)) {
    // Only a null character puts three zeros in a row.
    if (contains(bytes, "\0\0\0"sv))
      fail("this binary was saved as text: it is in UTF-16", kCopyAsBinary);
    fail("this is UTF-16 text; save it as UTF-8");
  }
  if (!contains(bytes, "\0"sv))
    return;
  if (withoutByteOrderMark(bytes).size() < bytes.size())
    fail("this binary was saved as text: it starts with a byte-order mark", kCopyAsBinary);
  fail("not a SPIR-V module: it holds zero bytes, so it isn't text, and it doesn't start with "
       "the magic number ",
       hex(kMagicNumber, 8));
}

void refuseBareCarriageReturns(std::string_view assembly) {
  const std::string_view lines = assembly.substr(0, assembly.find_last_not_of("\r\n") + 1);
  if (!contains(lines, "\n") && contains(lines, "\r"))
    fail("the lines of this text end in a bare carriage return; save it with LF or CRLF");
}

void explainBadAssembly(std::string_view text) {
  text = withoutByteOrderMark(text);
  if (text.starts_with("define ") || contains(text, "\ndefine "))
    fail("this is LLVM IR, not SPIR-V; compile it with llc first");
  if (contains(text, "\033["))
    fail("this text holds terminal colour codes; disassemble with --no-color");
  if (text.starts_with("version https://git-lfs"))
    fail("this is a Git LFS pointer, not the file itself; run 'git lfs pull'");
  if (text.starts_with("000000"))
    fail("the lines of this hex dump start with offsets; dump the bytes alone, as 'xxd -p' does");
}

void explainBadBinary(std::string_view bytes, std::string_view complaint) {
  std::string_view sign;
  if (contains(bytes, "\xEF\xBF\xBD"))
    sign = "it holds Unicode's replacement character";
  else if (hasOnlyCrlf(bytes))
    sign = "each line feed in it follows a carriage return";
  else if (bytes.ends_with('\n') && bytes.size() % sizeof(Word) == 1)
    sign = "it ends in a line feed";
  else
    return;
  fail(complaint, "; it seems to have been saved as text: ", sign, kCopyAsBinary);
}

} // namespace spirv_legal
