#include "formats/text_patch.h"

#include "formats/plain_text.h"
#include "formats/statements.h"
#include "support/text.h"

#include <utility>

namespace spirv_legal {
namespace {

using Statement = Assembly::Statement;
constexpr std::string_view kBlanks = " \t\r";
/// Lines are searched only this far back, so that a text without line ends takes linear time.
constexpr std::size_t kLongestIndent = 256;

/// Ids keep their names in the text. New ones are numbered above every numeric name in it.
class TextNames {
public:
  TextNames(const Assembly &assembly, const ModuleView &module)
      : assembly_(assembly), module_(module) {}

  std::string operator()(Id id) {
    if (names_.empty())
      collect();
    if (id >= module_.bound())
      return concat(highestNumber_ + 1 + id - module_.bound());
    auto found = names_.find(id);
    if (found == names_.end() || found->second.empty())
      fail("can't rewrite this assembly: it uses an id that it doesn't define by name");
    return std::string(found->second);
  }

private:
  void collect() {
    auto statement = assembly_.statements().begin();
    for (Instruction instruction : module_.instructions()) {
      if (Id id = instruction.result()) {
        std::string_view name = names_[id] = assembly_.resultName(*statement, instruction);
        highestNumber_ = std::max<std::uint64_t>(highestNumber_, parseWord(name).value_or(0));
      }
      ++statement;
    }
  }

  const Assembly &assembly_;
  const ModuleView &module_;
  std::unordered_map<Id, std::string_view> names_;
  std::uint64_t highestNumber_ = 0;
};

class TextEditor {
public:
  explicit TextEditor(const Assembly &assembly)
      : assembly_(assembly), text_(assembly.text()), newline_(lineEndOf(text_)) {}

  /// Puts the lines straight after the previous statement, so that comments stay with the next.
  void insertBefore(std::size_t index, const std::vector<std::string> &lines) {
    const Statement neighbour = assembly_.statements()[index ? index - 1 : 0];
    const std::optional<std::size_t> boundary =
        index ? endOfLine(neighbour) : startOfLine(neighbour);
    copyUpTo(boundary.value_or(index ? neighbour.end : neighbour.begin));
    if (index && !out_.ends_with('\n') && !withoutByteOrderMark(out_).empty())
      out_ += newline_;
    for (const std::string &line : lines)
      out_ += concat(indentLike(neighbour, line), line, newline_);
  }

  void replace(std::size_t index, const std::vector<std::string> &lines) {
    const Statement old = assembly_.statements()[index];
    const std::optional<std::size_t> start = startOfLine(old);
    const std::optional<std::size_t> end = endOfLine(old);
    copyUpTo(start.value_or(old.begin));
    std::string_view separator;
    for (const std::string &line : lines)
      out_ += concat(std::exchange(separator, newline_), indentLike(old, line), line);
    // A new line may end in a comment, which must not swallow a statement after it.
    if (!lines.empty() && !end)
      out_ += newline_;
    copied_ = lines.empty() && start && end ? *end : old.end;
  }

  /// Call it before any other edit.
  void stateVersion(Version old, Version version) {
    constexpr std::string_view kLabel = "; Version: ";
    if (assembly_.statesVersion()) {
      std::size_t at = text_.find(kLabel);
      // The header is a comment on a line of its own.
      while (at != std::string_view::npos && !startOfLine({toWord(at), toWord(at)}))
        at = text_.find(kLabel, at + 1);
      if (at != std::string_view::npos) {
        copyUpTo(at + kLabel.size());
        out_ += version.str();
        copied_ += old.str().size();
        return;
      }
    }
    copyUpTo(text_.size() - withoutByteOrderMark(text_).size());
    out_ += concat(kLabel, version.str(), newline_);
  }

  std::string finish() {
    copyUpTo(text_.size());
    return std::move(out_);
  }

private:
  void copyUpTo(std::size_t end) {
    if (end > copied_)
      out_ += text_.substr(copied_, end - copied_);
    copied_ = std::max(copied_, end);
  }

  /// Where the statement's line starts, if only blanks precede it there.
  [[nodiscard]] std::optional<std::size_t> startOfLine(Statement statement) const {
    const std::size_t first = text_.size() - withoutByteOrderMark(text_).size();
    std::size_t at = statement.begin;
    while (at > first && statement.begin - at < kLongestIndent &&
           kBlanks.find(text_[at - 1]) != std::string_view::npos)
      --at;
    return at == first || text_[at - 1] == '\n' ? std::optional(at) : std::nullopt;
  }

  /// Where the next line starts, if only blanks and a comment follow the statement.
  [[nodiscard]] std::optional<std::size_t> endOfLine(Statement statement) const {
    const std::size_t next = text_.find_first_not_of(kBlanks, statement.end);
    if (next != std::string_view::npos && text_[next] != '\n' && text_[next] != ';')
      return std::nullopt;
    return std::min(text_.find('\n', next), text_.size() - 1) + 1;
  }

  /// The neighbour's indentation, or what lines the opcodes up where spirv-dis has done so.
  [[nodiscard]] std::string indentLike(Statement neighbour, std::string_view line) const {
    const std::size_t start = startOfLine(neighbour).value_or(neighbour.begin);
    std::string_view indent = text_.substr(start, neighbour.begin - start);
    auto opcodeAt = [](std::string_view statement) {
      std::size_t equals = statement.substr(0, kLongestIndent).find(" = ");
      return statement.starts_with('%') && equals != std::string_view::npos ? equals + 3 : 0;
    };
    constexpr std::size_t kAlignedColumn = 15;
    if (indent.size() + opcodeAt(assembly_.textOf(neighbour)) != kAlignedColumn ||
        !indent.starts_with(' '))
      return std::string(indent);
    std::string aligned(kAlignedColumn - std::min(kAlignedColumn, opcodeAt(line)), ' ');
    return aligned;
  }

  const Assembly &assembly_;
  std::string_view text_;
  std::string_view newline_;
  std::string out_;
  std::size_t copied_ = 0;
};

} // namespace

std::string patchText(const Assembly &assembly, const ModuleView &module, const Patch &patch) {
  // New instructions are printed from the patched module, where their types are defined.
  const std::vector<Word> words = patch.applied(module);
  const ModuleView patched(words);
  TextNames names(assembly, module);
  const IdNamer nameOf = std::ref(names);
  TextEditor editor(assembly);
  if (patch.changesVersion())
    editor.stateVersion(module.version(), patch.version());

  Offset offset = kHeaderWords;
  std::size_t index = 0;
  std::int64_t growth = 0;
  for (const Patch::Edit &edit : patch.edits()) {
    for (; offset < edit.at; ++index)
      offset += module.at(offset).size();
    std::vector<std::string> lines;
    for (Instruction added :
         InstructionRange(patched.words().subspan(edit.at + growth, edit.insertedWords)))
      lines.push_back(printInstruction(patched, added, assembly.dialect(), nameOf));
    if (edit.removedWords)
      editor.replace(index, lines);
    else
      editor.insertBefore(index, lines);
    growth += std::int64_t{edit.insertedWords} - edit.removedWords;
  }
  return editor.finish();
}

} // namespace spirv_legal
