#include "modules.h"

#include "api/contents.h"
#include "folders.h"
#include "input_file.h"
#include "output.h"
#include "parallel.h"
#include "parts.h"

#include <algorithm>
#include <exception>
#include <map>
#include <memory>
#include <set>
#include <utility>
#include <vector>

namespace spirv_legal::tool {
namespace {

using containers::Part;
using Names = std::set<std::string>;

NamedResult resultFor(std::string name, const std::string &path, Result result) {
  std::string file = nameOfFile(path);
  if (file == name)
    file.clear();
  return {.name = std::move(name), .result = std::move(result), .file = std::move(file)};
}

struct Job {
  const Command &command;
  const Examiner &examine;
  const ResultSink &onUnreadable;

  /// Turns what `step` throws at bad input into a conclusion that reports it.
  Conclusion attempt(const std::string &name, const std::string &path,
                     const std::function<Conclusion()> &step) const {
    std::string cause;
    try {
      return step();
    } catch (const Error &error) {
      cause = error.what();
    } catch (const std::bad_alloc &) {
      cause = "there isn't enough memory for this input";
    }
    return
        [this, named = resultFor(name, path, Result::unreadable(cause))] { onUnreadable(named); };
  }

  void run(std::size_t count, const std::function<Conclusion(std::size_t)> &work) const {
    std::vector<Conclusion> conclusions(count);
    inParallel(
        count, command.jobs, [&](std::size_t index) { conclusions[index] = work(index); },
        [&](std::size_t index) { std::exchange(conclusions[index], {})(); });
  }
};

/// Works through one container's modules in batches, so that few are in memory at once.
class ContainerRun {
public:
  ContainerRun(const Job &job, std::string path)
      : job_(job), path_(std::move(path)),
        notFound_(job.command.options.entryPoints.begin(), job.command.options.entryPoints.end()) {}

  void run(const std::function<void(const PartVisitor &)> &forEachPart) {
    Conclusion last;
    try {
      last = job_.attempt(nameOfFile(path_), path_, [&]() -> Conclusion {
        forEachPart([&](Part part) { add(std::move(part)); });
        return [&] { reportNotFound(); };
      });
    } catch (const Abort &abort) {
      std::rethrow_exception(abort.cause);
    }
    flush();
    for (auto &[exports, libraries] : libraries_)
      examineLibraries(libraries);
    last();
  }

private:
  /// Carries a failure to report past the handlers for bad input.
  struct Abort {
    std::exception_ptr cause;
  };
  struct Library {
    std::string name, bytes;
    Options options;
    std::size_t extensions;
  };

  void add(Part part) {
    constexpr std::size_t kBatchBytes = std::size_t{8} << 20;
    constexpr std::size_t kBatchParts = 256;
    batchBytes_ += part.bytes.size();
    batch_.push_back(std::move(part));
    if (batchBytes_ < kBatchBytes && batch_.size() < kBatchParts)
      return;
    try {
      flush();
    } catch (...) {
      throw Abort{std::current_exception()};
    }
  }

  void flush() {
    job_.run(batch_.size(), [&](std::size_t index) {
      const Part &part = batch_[index];
      const std::string name =
          nameOfFile(path_) + part.path + (part.name.empty() ? "" : "<" + part.name + ">");
      return job_.attempt(name, path_, [&] {
        if (!part.error.empty())
          throw Error(part.error);
        return examine({name, path_, part.bytes, job_.command.options});
      });
    });
    batch_.clear();
    batchBytes_ = 0;
  }

  Conclusion examine(const FoundModule &found) {
    if (found.options.entryPoints.empty())
      return examineOrHold(found);
    Options options = found.options;
    const Names roots = rootsOf(found.read());
    std::erase_if(options.entryPoints,
                  [&](const std::string &name) { return !roots.contains(name); });
    if (options.entryPoints.empty())
      return [] {};
    return [this, names = options.entryPoints, conclude = job_.attempt(found.name, path_, [&] {
      return examineOrHold({found.name, path_, found.bytes, options});
    })] {
      for (const std::string &name : names)
        notFound_.erase(name);
      conclude();
    };
  }

  static Names rootsOf(const Module &module) {
    Names roots = exportsOf(module);
    for (std::string &name : module.entryPoints())
      roots.insert(std::move(name));
    return roots;
  }

  /// SYCL's runtime links one of the device libraries that have the same exports, so they are held
  /// until all are known. Other modules with the same exports may well all be loaded.
  Conclusion examineOrHold(const FoundModule &found) {
    constexpr std::string_view kPrefix = "__devicelib_";
    // In the other byte order, a name's letters are out of order too.
    if (job_.command.action == Action::Extract ||
        (found.bytes.starts_with('\x03') && found.bytes.find(kPrefix) == std::string_view::npos))
      return job_.examine({&found, 1});
    const Module module = found.read();
    Names exports = module.entryPoints().empty() ? exportsOf(module) : Names();
    if (std::ranges::none_of(exports,
                             [&](const std::string &name) { return name.starts_with(kPrefix); }))
      return job_.examine({&found, 1});
    return [this, exports = std::move(exports),
            library = Library{found.name, std::string(found.bytes), found.options,
                              declaredExtensionCount(module)}]() mutable {
      libraries_[exports].push_back(std::move(library));
    };
  }

  void examineLibraries(std::vector<Library> &libraries) const {
    std::ranges::stable_sort(libraries, {}, &Library::extensions);
    std::vector<FoundModule> alternatives;
    alternatives.reserve(libraries.size());
    for (const Library &library : libraries)
      alternatives.push_back({library.name, path_, library.bytes, library.options});
    job_.attempt(libraries.front().name, path_, [&] { return job_.examine(alternatives); })();
  }

  void reportNotFound() const {
    for (const std::string &name : notFound_)
      job_.onUnreadable(
          resultFor(nameOfFile(path_), path_,
                    Result::unreadable("no module in this file has the entry point or export '" +
                                       name + "'")));
  }

  const Job &job_;
  std::string path_;
  /// The entry points that were asked for, and that no module so far has.
  Names notFound_;
  std::vector<Part> batch_;
  std::size_t batchBytes_ = 0;
  std::map<Names, std::vector<Library>> libraries_;
};

/// A container is read when its turn to report comes, so that its results needn't be held. Until
/// then only a stream stays open.
Conclusion deferContainer(const Job &job, const std::string &path, std::shared_ptr<OpenFile> file,
                          std::shared_ptr<const InputFile> text) {
  if (job.command.inPlace || !job.command.output.empty())
    throw Error("this file is a container, which can be checked but not rewritten; " +
                std::string(kExtractRemedy));
  const bool isText = text != nullptr;
  if (file->isRegular() && path != "-") {
    file.reset();
    text.reset();
  }
  return [&job, path, isText, file = std::move(file), text = std::move(text)] {
    ContainerRun(job, path).run([&](const PartVisitor &visit) {
      if (isText)
        forEachPartOfText((text ? text : std::make_shared<const InputFile>(path))->bytes(), visit);
      else
        forEachPartOfFile(*(file ? file : std::make_shared<OpenFile>(path)), visit);
    });
  };
}

Conclusion examineFile(const Job &job, const FoundInput &input) {
  if (!input.error.empty())
    throw Error(input.error);
  if (job.command.inPlace && isWrittenThrough(input.path))
    throw Error("--in-place replaces only regular files, not pipes, devices or descriptors");
  auto file = std::make_shared<OpenFile>(input.path);
  if (isContainer(*file))
    return deferContainer(job, input.path, std::move(file), nullptr);
  auto content = std::make_shared<const InputFile>(*file);
  if (holdsArrays(content->bytes()))
    return deferContainer(job, input.path, std::move(file), std::move(content));
  file.reset();
  const FoundModule found{nameOfFile(input.path), input.path, content->bytes(),
                          job.command.options};
  return job.examine({&found, 1});
}

} // namespace

std::string nameOfFile(const std::string &path) { return path == "-" ? "<stdin>" : path; }

NamedResult FoundModule::with(Result result) const {
  return resultFor(name, path, std::move(result));
}

void forEachModule(const Command &command, const Examiner &examine,
                   const ResultSink &onUnreadable) {
  std::vector<FoundInput> inputs;
  for (const std::string &argument : command.inputs)
    std::ranges::move(expandFolder(argument), std::back_inserter(inputs));
  if (command.inPlace)
    dropRepeats(inputs);
  if (!command.output.empty() && inputs.size() > 1)
    throw Error("-o takes one input; use --in-place for several");

  const Job job{command, examine, onUnreadable};
  job.run(inputs.size(), [&](std::size_t index) {
    const FoundInput &input = inputs[index];
    return job.attempt(nameOfFile(input.path), input.path, [&] { return examineFile(job, input); });
  });
}

} // namespace spirv_legal::tool
