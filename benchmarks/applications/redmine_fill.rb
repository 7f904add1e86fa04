# redmine_fill.rb CONTENT.json: fill Redmine, and print the rows of the truth. Run it in Redmine's folder.
require './config/environment'
require 'active_support/testing/time_helpers'
include ActiveSupport::Testing::TimeHelpers

def row(path, parents, kind)
  Array(parents).each { |parent| puts [path, parent, kind].join("\t") }
end

# Move the clock on, so that each entry has a time of its own, and return the entry's author.
def next_author(entry)
  travel 31.hours
  User.find_by_login(entry[:author])
end

def add_issues(project, home, entries)
  row "#{home}/roadmap", home, 'list'
  row "#{home}/issues", home, 'list'
  versions = %w[1.0 1.1].map { |name| project.versions.create!(name: name) }
  versions.each { |version| row "/versions/#{version.id}", "#{home}/roadmap", 'version' }
  entries.zip(versions.cycle, Tracker.sorted.to_a.cycle) do |entry, version, tracker|
    issue = Issue.create!(project: project, tracker: tracker, fixed_version: version,
                          author: next_author(entry), subject: entry[:title], description: entry[:text])
    row "/issues/#{issue.id}", "#{home}/issues", 'issue'
  end
end

def add_wiki(project, home, entries)
  wiki = project.reload.wiki
  url = ->(page) { page.parent ? "#{home}/wiki/#{page.title}" : "#{home}/wiki" }
  entries.each do |entry|
    page = WikiPage.new(wiki: wiki, title: entry[:title], parent: entry[:parent] && wiki.find_page(entry[:parent]))
    page.content = WikiContent.new(text: entry[:text], author: next_author(author: 'editor'))
    page.save!
    row url[page], page.parent ? url[page.parent] : home, 'page'
    # The start page has two URLs.
    row url[page], "#{home}/wiki/Wiki", 'page' if entry[:parent] == 'Wiki'
  end
  row "#{home}/wiki/Wiki", home, 'page-duplicate'
  %w[index date_index].each { |name| row "#{home}/wiki/#{name}", ["#{home}/wiki", "#{home}/wiki/Wiki"], 'list' }
end

def add_news(project, home, entries)
  row "#{home}/news", home, 'list'
  entries.each do |entry|
    news = project.news.create!(author: next_author(entry), title: entry[:title], description: entry[:text])
    row "/news/#{news.id}", "#{home}/news", 'post'
  end
end

def add_forums(project, home, forums)
  row "#{home}/boards", home, 'list'
  forums.each do |forum|
    board = project.boards.create!(name: forum[:title], description: forum[:text].truncate_words(8))
    row "#{home}/boards/#{board.id}", "#{home}/boards", 'forum'
    forum[:topics].each do |entry|
      topic = board.messages.create!(author: next_author(entry), subject: entry[:title], content: entry[:text])
      row "/boards/#{board.id}/topics/#{topic.id}", "#{home}/boards/#{board.id}", 'topic'
    end
  end
end

site = JSON.parse(File.read(ARGV[0]), symbolize_names: true)
travel_to Time.utc(2024, 1, 8, 9)
ActiveRecord::Migration.verbose = false
ActiveRecord::Base.connection.migration_context.migrate
ActiveRecord::Base.descendants.each(&:reset_column_information)
Redmine::DefaultData::Loader.load('pl')
Setting.app_title, Setting.welcome_text = site.values_at(:title, :welcome)
Setting.default_language, Setting.force_default_language_for_anonymous = 'pl', '1'
Setting.text_formatting, Setting.notified_events = 'textile', []
User.find_by_login('admin').update!(password: ENV['PASSWORD'], must_change_passwd: false)
users = site[:authors].map do |name|
  User.create!(login: name, firstname: name.capitalize, lastname: 'Nowak', mail: "#{name}@example.org")
end
users.each { |user| row "/users/#{user.id}", '', 'user' }

site[:projects].each do |entry|
  parent = Project.find_by_identifier(entry[:parent])
  modules = %w[issue_tracking wiki] + (parent ? [] : %w[news boards])
  project = Project.create!(**entry.slice(:name, :identifier, :description), parent: parent,
                            is_public: true, enabled_module_names: modules)
  users.each { |user| Member.create!(project: project, user: user, roles: [Role.givable.second]) }
  home = "/projects/#{project.identifier}"
  row home, parent ? "/projects/#{parent.identifier}" : '/projects', 'project'
  row "#{home}/activity", home, 'optional'
  add_issues project, home, entry[:issues]
  add_wiki project, home, entry[:wiki]
  next if parent

  add_news project, home, entry[:news]
  add_forums project, home, entry[:forums]
end
row '/projects', '/', 'list'
%w[/issues /news].each { |path| row path, %w[/ /projects], 'list' }
%w[/activity /search /login /account/register].each { |path| row path, '/', 'optional' }
